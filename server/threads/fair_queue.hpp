// A queue in which clients take turns by what their work costs, so that nobody waits behind another's backlog.
#pragma once

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

namespace letterpile::server {

/// Whose work it is. Addresses share equally, and so do the clients within one address: a class behind one router
/// loses nothing to a classmate's loop, and a thousand connections gain nothing over other addresses.
struct Client {
  std::string ip;  ///< Empty for the server's own work.
  std::uint64_t id = 0;
};

namespace fair {

using Cost = std::chrono::nanoseconds;

/// One client's items, in order.
template <typename Item>
class Backlog {
 public:
  bool empty() const { return items_.empty(); }
  void push(Item item) { items_.push_back(std::move(item)); }
  Item start() {
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
  }
  void finish(Cost /*cost*/) {}

 private:
  std::list<Item> items_;
};

/// Start-time fair queueing among inner queues. The next turn goes to the one that has been served least, counted from
/// when it joined the others.
template <typename Key, typename Inner>
class Turns {
 public:
  bool empty() const { return waiting_ == 0; }

  template <typename... Rest>
  void push(const Key& key, Rest&&... rest) {
    const auto [found, added] = queues_.try_emplace(key);
    if (added) order_.emplace(level_, &*found);
    found->second.push(std::forward<Rest>(rest)...);
    ++waiting_;
  }

  auto start() {
    assert(!empty() && running_.empty());
    // An empty queue is remembered only until its turn comes round.
    while ((running_ = order_.extract(order_.begin())).mapped()->second.empty()) {
      queues_.erase(Key(running_.mapped()->first));
    }
    level_ = std::max(level_, running_.key());
    --waiting_;
    return running_.mapped()->second.start();
  }

  void finish(Cost cost) {
    running_.mapped()->second.finish(cost);
    running_.key() += cost;
    order_.insert(std::exchange(running_, {}));
    // Without this, a stream of newcomers would keep everyone else waiting.
    level_ += cost / static_cast<Cost::rep>(queues_.size());
    if (!empty()) return;
    for (const auto& [served, queue] : order_) queues_.erase(Key(queue->first));
    order_.clear();
  }

 private:
  using Order = std::multimap<Cost, std::pair<const Key, Inner>*>;

  std::unordered_map<Key, Inner> queues_;
  Order order_;  ///< By how far each has been served.
  typename Order::node_type running_;
  Cost level_{0};  ///< Where a newcomer starts.
  size_t waiting_ = 0;
};

}  // namespace fair

/// For one consumer: each `start` is followed by a `finish` before the next. Items may be pushed in between.
template <typename Item>
class FairQueue {
 public:
  bool empty() const { return turns_.empty(); }
  void push(const Client& client, Item item) { turns_.push(client.ip, client.id, std::move(item)); }
  /// Takes the item whose turn it is.
  Item start() { return turns_.start(); }
  /// Charges that item's client with what it cost.
  void finish(std::chrono::nanoseconds cost) { turns_.finish(cost); }

 private:
  fair::Turns<std::string, fair::Turns<std::uint64_t, fair::Backlog<Item>>> turns_;
};

}  // namespace letterpile::server
