// The libcoll job behind this process's groups. Its ranks meet through PyTorch's store. The first
// group with this backend founds the job, and later groups are teams of some of its ranks.
#pragma once

#include <algorithm>
#include <chrono>
#include <coll/coll.h>
#include <cstring>
#include <random>
#include <thread>
#include <torch/csrc/distributed/c10d/Store.hpp>

namespace libcoll
{

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::milliseconds;

inline void check(coll_status status)
{
    TORCH_CHECK_WITH(DistBackendError, status == COLL_OK, "libcoll: ", coll_error_message());
}

class Job
{
  public:
    // `global_ranks` are PyTorch's numbers for the job's ranks.
    Job(c10::intrusive_ptr<c10d::Store> store, int rank, std::vector<int64_t> global_ranks,
        Milliseconds timeout)
        : store_(std::move(store)), rank_(rank), global_ranks_(std::move(global_ranks)),
          timeout_(timeout)
    {
        agree_on_prefix();
        coll_status status = coll_init_with(rank_, size(), allgather_for_libcoll, this, &world_);
        if (store_error_)
            std::rethrow_exception(store_error_);
        check(status);
    }

    Job(const Job &) = delete;
    Job &operator=(const Job &) = delete;

    coll_team *world() const
    {
        return world_;
    }

    coll_team *make_team(const std::vector<int64_t> &global_ranks, Milliseconds timeout) const
    {
        std::vector<int> ranks;
        for (int64_t global : global_ranks) {
            auto found = std::find(global_ranks_.begin(), global_ranks_.end(), global);
            TORCH_CHECK_VALUE(found != global_ranks_.end(), "libcoll: rank ", global,
                              " is not in this process's first group with the backend \"coll\". "
                              "Make a group of all ranks with that backend first");
            ranks.push_back(static_cast<int>(found - global_ranks_.begin()));
        }
        coll_team *team = nullptr;
        check(coll_team_set_timeout(world_, std::chrono::duration<double>(timeout).count()));
        check(coll_team_create(world_, ranks.data(), static_cast<int>(ranks.size()), &team));
        return team;
    }

    // Waits for the other ranks, unless a call has failed. That failure has been raised already.
    void end()
    {
        bool is_in_order = coll_finalize() == COLL_OK;
        world_ = nullptr;
        if (!is_in_order)
            return;
        // Rank 0 usually hosts the store, so it leaves last.
        timeout_ = std::chrono::seconds(10);
        try {
            store_->add(prefix_ + "left", 1);
            wait_until([&] { return rank_ != 0 || store_->add(prefix_ + "left", 0) == size(); });
        } catch (const c10::Error &error) {
            LOG(INFO) << "libcoll: the store closed before this rank left: " << error.what();
        }
    }

  private:
    int size() const
    {
        return static_cast<int>(global_ranks_.size());
    }

    // The store's own wait would not end when a rank dies. A rank that leaves in order has set its
    // keys before, so its death counts only if they are still missing afterwards.
    template <typename Condition> void wait_until(Condition holds) const
    {
        for (auto start = Clock::now();;) {
            coll_status status = world_ ? coll_team_status(world_) : COLL_OK;
            if (holds())
                return;
            check(status);
            auto waited = Clock::now() - start;
            TORCH_CHECK_WITH(DistStoreError, waited < timeout_, "libcoll: not all of the ", size(),
                             " ranks have come within ", timeout_.count(), " ms");
            std::this_thread::sleep_for(std::min<Clock::duration>(waited / 8, Milliseconds(50)));
        }
    }

    // A store outlives restarts and destroyed groups, so it may hold the keys of earlier jobs. Rank
    // 0 draws a new prefix, and goes on once all have signed it. A rank that finds its signature
    // there already knows that the prefix is an old one.
    void agree_on_prefix()
    {
        const std::string key = "libcoll/" + std::to_string(size());
        if (rank_ == 0) {
            std::random_device dice;
            prefix_ = c10::str(key, "/", dice(), "-", dice(), "/");
            store_->set(key, prefix_);
        }
        bool is_new = false;
        wait_until([&] {
            std::string offered = store_->check({key}) ? store_->get_to_str(key) : "";
            if (!offered.empty() && (offered != prefix_ || (rank_ == 0 && !is_new))) {
                prefix_ = offered;
                is_new = store_->add(c10::str(prefix_, "signed/", rank_), 1) == 1;
            }
            return is_new &&
                   store_->check(rank_ == 0 ? keys_of("signed") : std::vector{prefix_ + "agreed"});
        });
        if (rank_ == 0)
            store_->set(prefix_ + "agreed", "yes");
    }

    std::vector<std::string> keys_of(const std::string &round) const
    {
        std::vector<std::string> keys;
        for (int rank = 0; rank < size(); rank++)
            keys.push_back(c10::str(prefix_, round, "/", rank));
        return keys;
    }

    void allgather(const uint8_t *mine, uint8_t *all, size_t bytes)
    {
        std::vector<std::string> keys = keys_of(std::to_string(rounds_++));
        store_->set(keys[static_cast<size_t>(rank_)], std::vector<uint8_t>(mine, mine + bytes));
        wait_until([&] { return store_->check(keys); });
        for (const std::vector<uint8_t> &part : store_->multiGet(keys)) {
            TORCH_CHECK(part.size() == bytes,
                        "libcoll: the ranks run different versions of libcoll");
            all = std::copy(part.begin(), part.end(), all);
        }
    }

    static int allgather_for_libcoll(const void *mine, void *all, size_t bytes, void *context)
    {
        Job &job = *static_cast<Job *>(context);
        try {
            if (!job.store_error_)
                job.allgather(static_cast<const uint8_t *>(mine), static_cast<uint8_t *>(all),
                              bytes);
        } catch (...) {
            job.store_error_ = std::current_exception();
        }
        return job.store_error_ ? 1 : 0;
    }

    c10::intrusive_ptr<c10d::Store> store_;
    int rank_;
    std::vector<int64_t> global_ranks_;
    Milliseconds timeout_;
    std::string prefix_;
    int rounds_ = 0;
    std::exception_ptr store_error_;
    coll_team *world_ = nullptr;
};

} // namespace libcoll
