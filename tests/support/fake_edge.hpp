// The world of a Service, with a real store in memory, and with the time, the network and the threads in a test's
// hands.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "server/service.hpp"
#include "server/store/store.hpp"

namespace letterpile::test {

class FakeEdge final : public server::Edge {
 public:
  /// A short log, so that it is folded often.
  static std::unique_ptr<server::Store> memory_store() { return server::Store::open({.log_rows = 3}).value(); }

  explicit FakeEdge(server::Store& store) : store_(store) {}

  server::Time now() override { return time; }
  server::Date date() override { return today; }
  server::Surroundings surroundings() override { return around; }
  void send(server::ConnectionId connection, std::string_view message) override { on_send(connection, message); }
  void echo(server::ConnectionId connection, std::string_view message) override {
    ++echoes[connection];
    send(connection, message);
  }
  void admit(server::ConnectionId /*connection*/, bool /*must_answer*/) override {}
  void hold(server::ConnectionId connection) override { ++holds[connection]; }
  void release(server::ConnectionId connection) override { --holds[connection]; }
  void close(server::ConnectionId connection) override { on_close(connection); }
  void flush_soon() override { wants_flush = true; }
  void commit(server::Batch batch) override { batches.push_back(std::move(batch)); }

  void work(server::Queue /*queue*/, const server::Client& /*client*/, std::function<void()> job,
            std::function<void(Millis)> done) override {
    jobs.emplace_back([this, job = std::move(job), done = std::move(done)] { job(), done(job_time); });
  }

  void read(server::Queue queue, const server::Client& /*client*/, std::function<void(server::Archive&)> job,
            std::function<void(Result<void>)> done) override {
    if (queue == server::Queue::quick) ++quick_reads;
    jobs.emplace_back([this, job = std::move(job), done = std::move(done)] { job(store_.archive()), done({}); });
  }

  void maintain(std::function<Result<void>(server::Store&)> job, std::function<void(Result<void>)> done) override {
    jobs.emplace_back([this, job = std::move(job), done = std::move(done)] { done(job(store_)); });
  }

  /// Saves the oldest `count` batches. The service is not told.
  void save(size_t count) {
    const auto saved = store_.commit(std::span(batches).first(count));
    if (!saved) throw std::runtime_error("the store refused a commit: " + saved.error().message);
    batches.erase(batches.begin(), batches.begin() + static_cast<std::ptrdiff_t>(count));
  }

  void run_job(size_t index) {
    const auto job = std::move(jobs.at(index));
    jobs.erase(jobs.begin() + static_cast<std::ptrdiff_t>(index));
    job();
  }

  server::Time time{0};
  server::Date today = 1'800'000'000;
  server::Surroundings around;
  Millis job_time{1};
  bool wants_flush = false;
  int quick_reads = 0;
  std::map<server::ConnectionId, int> holds;   ///< Noted, but not obeyed.
  std::map<server::ConnectionId, int> echoes;  ///< Counted, but sent at once.
  std::vector<server::Batch> batches;
  std::deque<std::function<void()>> jobs;
  std::function<void(server::ConnectionId, std::string_view)> on_send;
  std::function<void(server::ConnectionId)> on_close;

 private:
  server::Store& store_;
};

}  // namespace letterpile::test
