// The page between matches: the lobby or, in a tournament, its standings.
#pragma once

#include "client/terminal/layout/menu.hpp"
#include "client/terminal/screen/page.hpp"

namespace letterpile::client {

/// A menu whose contents are fetched again and again while it is open. It keeps its cursor while it is closed.
class ListPage final : public Page {
 public:
  ListPage(PageContext& context, std::function<void(const MenuItem&)> chosen)
      : Page(context), chosen_(std::move(chosen)) {}

  const v1::Tournament& tournament() const { return latest_.tournament(); }
  void set_tournament(const v1::Tournament& tournament);

  void open() override;
  void close() override;
  void press(Key pressed) override;
  void prepare() override;
  Span notice(Span general) const override;
  std::vector<KeyLabel> keys() const override;
  void draw(Canvas& canvas) override;

 private:
  void refresh();

  std::function<void(const MenuItem&)> chosen_;
  v1::ServerMessage latest_;
  Menu menu_;
  bool open_ = false;
  Pending next_refresh_;
};

}  // namespace letterpile::client
