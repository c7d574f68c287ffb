// A call in progress, as PyTorch sees it: libcoll's requests, the tensors that they use, and what
// is left to do when they have ended. Whoever waits or tests moves the requests on. Only a future,
// a wait with a timeout, or a work that is dropped unfinished hands them to libcoll's callback
// thread.
#pragma once

#include "job.hpp"

#include <condition_variable>
#include <functional>
#include <torch/csrc/distributed/c10d/Work.hpp>

namespace libcoll
{

// Tensors that need gradients, or come from inference mode, are changed in place as gloo does it.
using WithoutAutograd = at::AutoDispatchBelowADInplaceOrView;

class Call : public std::enable_shared_from_this<Call>
{
  public:
    // The backend fills these in before it shares the call.
    c10::SmallVector<coll_request *, 1> requests;
    c10::SmallVector<at::Tensor, 2> tensors_in_use;
    std::vector<std::function<void()>> on_success;
    std::vector<at::Tensor> outputs;
    coll_envelope envelope{-1, 0, 0};

    coll_request **add_request()
    {
        return &requests.emplace_back(nullptr);
    }

    bool test()
    {
        std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock || is_done_ || is_handed_over_)
            return is_done_;
        for (coll_request *&request : requests) {
            int done = 0;
            note(coll_test(&request, &done));
            if (!done)
                return false;
        }
        finish(lock);
        return true;
    }

    // A timeout of 0 stands for none.
    void wait(Milliseconds timeout)
    {
        if (timeout.count() > 0)
            hand_over();
        std::unique_lock lock(mutex_);
        if (!is_done_ && !is_handed_over_) {
            for (coll_request *&request : requests)
                note(coll_wait(&request));
            finish(lock);
        } else if (timeout.count() > 0) {
            TORCH_CHECK_WITH(DistBackendError,
                             ended_.wait_for(lock, timeout, [&] { return is_done_.load(); }),
                             "libcoll: the call has not ended within ", timeout.count(), " ms");
        } else {
            ended_.wait(lock, [&] { return is_done_.load(); });
        }
    }

    std::exception_ptr error() const
    {
        return is_done_ ? error_ : nullptr;
    }

    c10::intrusive_ptr<c10::ivalue::Future> future()
    {
        // A continuation may wait for the future, as PowerSGD's does. It would block the thread
        // that is to complete it.
        if (is_in_callback)
            wait(Milliseconds(0));
        else
            hand_over();
        std::unique_lock lock(mutex_);
        if (future_)
            return future_;
        future_ = c10::make_intrusive<c10::ivalue::Future>(c10::ListType::ofTensors());
        if (is_done_)
            complete(*future_);
        return future_;
    }

    // Lets the call finish with nobody waiting for it.
    void hand_over()
    {
        std::unique_lock lock(mutex_);
        if (is_done_ || is_handed_over_)
            return;
        is_handed_over_ = true;
        unended_ = requests.size() + 1;
        self_ = shared_from_this();
        lock.unlock();
        for (coll_request *&request : requests)
            if (coll_request_on_end(&request, on_end, this) != COLL_OK)
                on_end(coll_wait(&request), this);
        on_end(COLL_OK, this);
    }

  private:
    static inline thread_local bool is_in_callback = false;

    static void on_end(coll_status status, void *context)
    {
        Call &call = *static_cast<Call *>(context);
        std::shared_ptr<Call> last_reference;
        std::unique_lock lock(call.mutex_);
        call.note(status);
        if (--call.unended_ > 0)
            return;
        last_reference = std::move(call.self_);
        bool was_in_callback = std::exchange(is_in_callback, true);
        call.finish(lock);
        is_in_callback = was_in_callback;
    }

    void note(coll_status status)
    {
        try {
            check(status);
        } catch (...) {
            error_ = error_ ? error_ : std::current_exception();
        }
    }

    // Unlocks, since the future's continuations are the program's code.
    void finish(std::unique_lock<std::mutex> &lock)
    {
        try {
            WithoutAutograd guard;
            for (size_t i = 0; !error_ && i < on_success.size(); i++)
                on_success[i]();
        } catch (...) {
            error_ = std::current_exception();
        }
        is_done_ = true;
        c10::intrusive_ptr<c10::ivalue::Future> future = future_;
        lock.unlock();
        ended_.notify_all();
        if (future)
            complete(*future);
    }

    void complete(c10::ivalue::Future &future) const
    {
        if (error_)
            future.setError(error_);
        else
            future.markCompleted(c10::IValue(outputs));
    }

    std::mutex mutex_;
    std::condition_variable ended_;
    std::atomic<bool> is_done_ = false;
    bool is_handed_over_ = false;
    size_t unended_ = 0;
    std::shared_ptr<Call> self_; // while libcoll's callbacks refer to it
    std::exception_ptr error_;
    c10::intrusive_ptr<c10::ivalue::Future> future_;
};

class Work : public c10d::Work
{
  public:
    Work(int rank, c10d::OpType kind, std::shared_ptr<Call> call)
        : c10d::Work(rank, kind), call_(std::move(call))
    {
    }

    ~Work() override
    {
        call_->hand_over();
    }

    bool isCompleted() override
    {
        return call_->test();
    }

    bool isSuccess() const override
    {
        return !call_->error();
    }

    std::exception_ptr exception() const override
    {
        return call_->error();
    }

    int sourceRank() const override
    {
        return call_->envelope.source;
    }

    std::vector<at::Tensor> result() override
    {
        return call_->outputs;
    }

    bool wait(Milliseconds timeout = kNoTimeout) override
    {
        call_->wait(timeout);
        if (std::exception_ptr error = call_->error())
            std::rethrow_exception(error);
        synchronize();
        return true;
    }

    c10::intrusive_ptr<c10::ivalue::Future> getFuture() override
    {
        return call_->future();
    }

  private:
    std::shared_ptr<Call> call_;
};

} // namespace libcoll
