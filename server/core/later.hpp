// A result that may come later, or a refusal in its place. A function that returns one may be a coroutine, and then
// reads from top to bottom:
//
//   Later<v1::Words> words(Request request, v1::GetWords query) {
//     const auto found = co_await context_.jobs.read(request, [&](Archive& archive) { return ...; });
//     if (!found) co_return refuse(...);
//     co_return page_of(*found);
//   }
//
// `co_await` gives the value. A refusal ends the coroutine that waits, and becomes its result.
//
// A coroutine takes its parameters by value, and anything may have changed while it waited. A lambda inside a
// `co_await` expression captures by reference: GCC 12 would destroy its copies twice.
#pragma once

#include <coroutine>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <variant>

#include "server/core/refusal.hpp"

namespace letterpile::server {

/// Copies stand for the same result. Whoever is to give it owns whatever waits for it, so a result that is never given
/// leaks nothing.
template <typename T = std::monostate>
class [[nodiscard]] Later {
 public:
  using Next = std::function<void(Refusable<T>)>;

  Later() = default;
  template <std::convertible_to<Refusable<T>> Now>
  Later(Now now) {
    give(std::move(now));
  }
  template <std::convertible_to<T> Other>
  Later(Later<Other> other) {
    std::move(other).then([self = *this](Refusable<Other> result) {
      self.give(std::move(result).map([](Other&& value) { return T(std::move(value)); }));
    });
  }

  bool ready() const { return state_->result.has_value(); }

  /// Call it once.
  void give(Refusable<T> result) const {
    if (const Next next = std::exchange(state_->next, nullptr)) return next(std::move(result));
    state_->result.emplace(std::move(result));
  }

  /// Calls `next` with the result: now if it is there, or else when it is given.
  void then(Next next) && {
    const auto state = std::move(state_);
    if (state->result) return next(std::move(*state->result));
    state->next = std::move(next);
  }

  struct promise_type;
  class Awaiter;
  Awaiter operator co_await() && { return Awaiter(std::move(*this)); }

 private:
  struct State {
    std::optional<Refusable<T>> result;
    Next next;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

/// For `decltype`: the value of a result that may be refused, or come later.
template <typename T>
T value_of(Later<T>);
template <typename T>
T value_of(Refusable<T>);
template <typename T>
T value_of(T);

template <typename T>
struct Later<T>::promise_type {
  promise_type() = default;  // Or it would be built from the coroutine's parameters.

  Later get_return_object() const { return later; }
  std::suspend_never initial_suspend() const { return {}; }
  std::suspend_never final_suspend() const noexcept { return {}; }
  void return_value(Refusable<T> result) const { later.give(std::move(result)); }
  [[noreturn]] void unhandled_exception() const { std::terminate(); }

  Later later;
};

template <typename T>
class Later<T>::Awaiter {
 public:
  explicit Awaiter(Later later) : later_(std::move(later)) {}

  bool await_ready() {
    if (!later_.ready() || !later_.state_->result->has_value()) return false;
    value_.emplace(std::move(**later_.state_->result));
    return true;
  }

  template <typename Promise>
  void await_suspend(std::coroutine_handle<Promise> coroutine) {
    std::move(later_).then([this, waiting = std::make_shared<Waiting<Promise>>(coroutine)](Refusable<T> result) {
      if (!result) return waiting->coroutine.promise().return_value(refuse(std::move(result.error())));
      value_.emplace(std::move(*result));
      std::exchange(waiting->coroutine, nullptr).resume();
    });
  }

  T await_resume() { return std::move(*value_); }

 private:
  /// Owns a coroutine until it goes on.
  template <typename Promise>
  struct Waiting {
    explicit Waiting(std::coroutine_handle<Promise> suspended) : coroutine(suspended) {}
    Waiting(const Waiting&) = delete;
    ~Waiting() {
      if (coroutine) coroutine.destroy();
    }

    std::coroutine_handle<Promise> coroutine;
  };

  Later later_;
  std::optional<T> value_;
};

}  // namespace letterpile::server
