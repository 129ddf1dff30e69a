#include "backends/cuda/pipeline.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "memory/host_memory.h"
#include "support/cancellation.h"
#include "support/settings.h"
#include "support/team.h"

namespace kbrt::cuda {
namespace {

constexpr const char* kRunning = "running a call";

// The copies in one direction. Pieces are numbered through all chunks, and taken in order.
class alignas(64) PieceCopies {
 public:
  PieceCopies(const PieceStep& step, std::size_t slots, int pieces) : step_(step), pieces_(pieces), slots_(slots) {}

  // Lets the chunks below `end` be copied.
  void open(std::int64_t end) {
    if (step_) end_ = end * pieces_;
  }
  bool is_done(std::int64_t chunk) const {
    const auto turn = static_cast<std::size_t>(chunk) / slots_.size();
    return !step_ || slots_[chunk % slots_.size()].pieces_done >= static_cast<std::int64_t>(turn + 1) * pieces_;
  }

  // Returns false if no piece is open.
  bool copy_a_piece(const Tiling& chunks, std::span<const StagingSlot* const> slots) {
    std::int64_t piece = next_;
    do {
      if (piece >= end_) return false;
    } while (!next_.compare_exchange_weak(piece, piece + 1));
    const Box chunk = chunks[piece / pieces_];
    const std::size_t slot = piece / pieces_ % slots.size();
    const Tiling parts(chunk.count, divide_up(volume(chunk.count), pieces_));
    for (std::int64_t part = piece % pieces_; part < parts.size(); part += pieces_)
      step_(chunk, parts[part], *slots[slot]);
    ++slots_[slot].pieces_done;
    return true;
  }

 private:
  struct alignas(64) Progress {
    std::atomic<std::int64_t> pieces_done = 0;  // Of all the chunks that have had the slot.
  };

  const PieceStep& step_;
  int pieces_;
  std::vector<Progress> slots_;
  std::atomic<std::int64_t> next_ = 0;
  std::atomic<std::int64_t> end_ = 0;
};

// Chunk k has slot k modulo their count, once the chunk before it there has been copied out.
class Pipeline {
 public:
  Pipeline(Gpu& gpu, std::vector<const StagingSlot*> slots, const Tiling& chunks, const TransferPlan& plan,
           const Stages& stages)
      : gpu_(gpu),
        slots_(std::move(slots)),
        chunks_(chunks),
        stages_(stages),
        in_(stages.copy_in, slots_.size(), plan.pieces),
        out_(stages.copy_out, slots_.size(), plan.pieces) {
    in_.open(admitted());
  }

  // The calling thread's part: it talks to the driver, and copies when it has time.
  void lead() {
    try {
      while (freed_ < chunks_.size()) advance();
    } catch (...) {
      end();
      for (const StagingSlot* slot : slots_) driver().cuStreamSynchronize(slot->queue);
      throw;
    }
    end();
  }

  // The other threads' part: they only copy, and sleep through a long kernel.
  void help() {
    using Clock = std::chrono::steady_clock;
    ++helpers_;
    for (Clock::time_point last_work = Clock::now();;) {
      const unsigned seen = changes_;
      if (is_over_) return;
      if (copy_a_piece()) {
        last_work = Clock::now();
      } else if (Clock::now() - last_work > std::chrono::milliseconds(1)) {
        changes_.wait(seen);
      } else {
        for (int spins = 0; spins < 256 && changes_ == seen; ++spins) relax();
        if (changes_ == seen) std::this_thread::yield();
      }
    }
  }

 private:
  const StagingSlot& slot_of(std::int64_t chunk) const { return *slots_[chunk % slots_.size()]; }
  // The count of chunks that have been given a slot.
  std::int64_t admitted() const { return std::min(chunks_.size(), freed_ + std::ssize(slots_)); }
  bool copy_a_piece() { return in_.copy_a_piece(chunks_, slots_) || out_.copy_a_piece(chunks_, slots_); }

  void announce() {
    ++changes_;
    changes_.notify_all();
  }

  void end() {
    is_over_ = true;
    announce();
  }

  bool has_gpu_finished() {
    const Result result = driver().cuStreamQuery(slot_of(finished_).queue);
    if (result != kNotReady) gpu_.check(result, kRunning);
    return result == 0;
  }

  void finish_chunk() {
    if (stages_.finish) stages_.finish(chunks_[finished_], slot_of(finished_));
    out_.open(++finished_);
    if (stages_.copy_out) announce();
  }

  // Does the most urgent thing that can be done. With enough help, the caller keeps itself free for the driver.
  void advance() {
    constexpr int kEnoughHelpers = 4;
    if (started_ < admitted() && in_.is_done(started_)) {
      stop_if_cancelled();
      stages_.start(chunks_[started_], slot_of(started_));
      gpu_.flush(slot_of(started_++).queue);
    } else if (freed_ < finished_ && out_.is_done(freed_)) {
      ++freed_;
      in_.open(admitted());
      if (stages_.copy_in) announce();
    } else if (helpers_ < kEnoughHelpers && copy_a_piece()) {
      return;
    } else if (started_ == admitted() && freed_ == finished_) {
      gpu_.check(driver().cuStreamSynchronize(slot_of(finished_).queue), kRunning);
      finish_chunk();
    } else if (finished_ < started_ && has_gpu_finished()) {
      finish_chunk();
    } else if (++idle_turns_ % 64 == 0) {
      std::this_thread::yield();  // A helper that has a piece may be waiting for this core.
    }
  }

  Gpu& gpu_;
  std::vector<const StagingSlot*> slots_;
  const Tiling& chunks_;
  const Stages& stages_;
  PieceCopies in_;
  PieceCopies out_;
  alignas(64) std::atomic<unsigned> changes_ = 0;  // Changes whenever there is more to copy, and at the end.
  std::atomic<bool> is_over_ = false;
  std::atomic<int> helpers_ = 0;
  // Counts of chunks, which only the caller uses.
  alignas(64) std::int64_t started_ = 0;
  std::int64_t finished_ = 0;
  std::int64_t freed_ = 0;
  unsigned idle_turns_ = 0;
};

}  // namespace

// A copy engine is slow to overwrite memory that a core still has in its cache. So a long transfer, which comes back to
// its slots, takes more and larger ones.
TransferPlan::TransferPlan(std::int64_t bytes, Purpose purpose) {
  const bool is_long = bytes > 32 << 20;
  const std::int64_t largest = is_long && purpose == Purpose::copy ? kSlotBytes : 1 << 20;
  chunk_bytes =
      std::clamp<std::int64_t>(round_up(bytes / (purpose == Purpose::reduction ? 32 : 4), 4096), 128 << 10, largest);
  pieces = static_cast<int>(std::min<std::int64_t>(chunk_bytes >> 15, 8));
  threads = static_cast<int>(std::clamp<std::int64_t>(bytes >> 16, 1, std::min(settings().threads, 16)));
  slot_pairs = std::min(threads, is_long ? 16 : 8);
  suits_copy_engines = bytes >= 8 << 20 && !is_long && can_hand_to_device();
}

void pipeline(Gpu& gpu, Lease& lease, const Tiling& chunks, const TransferPlan& plan, const Stages& stages) {
  std::vector<const StagingSlot*> slots{&lease->front(), &lease->back()};
  std::vector<Lease> borrowed;
  const auto wanted = std::min<std::int64_t>(divide_up(chunks.size(), 2), plan.slot_pairs);
  while (std::ssize(borrowed) + 1 < wanted) {
    Lease another = gpu.staging().try_acquire();
    if (!another) break;
    for (const StagingSlot& slot : *another) slots.push_back(&slot);
    borrowed.push_back(std::move(another));
  }
  Pipeline line(gpu, std::move(slots), chunks, plan, stages);
  Team::run(plan.threads, [&](int seat) { seat == 0 ? line.lead() : line.help(); });
}

}  // namespace kbrt::cuda
