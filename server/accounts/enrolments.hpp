// Enrols a class, and makes its cards. A card's secrets are worked out from the host's token and a stored salt, so the
// server can print a card again, and a copy of the store holds no token.
#pragma once

#include "server/accounts/class_list.hpp"
#include "server/accounts/sessions.hpp"

namespace letterpile::server {

class Enrolments {
 public:
  Enrolments(Context& context, SignInCodes& codes, Sessions& sessions)
      : context_(context), codes_(codes), sessions_(sessions) {}

  Later<v1::Enrolment> enrol(Request request, v1::Enrol order);
  Refusable<v1::Enrolment> print_cards(const Request& request, const v1::PrintCards& order);
  Refusable<v1::Enrolment> reissue(const Request& request, const v1::Reissue& order);

 private:
  struct Secrets {
    std::string token;
    std::string code;
  };

  Secrets secrets_of(const std::string& salt) const;
  v1::Card card_of(const Player& player) const;
  /// Refuses the whole list if one of its people cannot be enrolled.
  Handled check_class(const ClassList& list) const;
  Refusable<v1::Enrolment> enrol_class(const ClassList& list, bool dry_run);
  v1::Card enrol_member(const ClassMember& member, bool dry_run);
  /// Takes every other token and code from the player.
  void replace_token(Player& player, const std::string& token, const std::string& salt);
  v1::Enrolment blank_reply() const;

  Context& context_;
  SignInCodes& codes_;
  Sessions& sessions_;
};

}  // namespace letterpile::server
