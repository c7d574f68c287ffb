// A process group's CPU backend: each of PyTorch's calls becomes a nonblocking call on one team.
// PyTorch lets some ranks make a call asynchronously while others block, so all use that one form.
#pragma once

#include "tensors.hpp"

#include <torch/csrc/distributed/c10d/Backend.hpp>

namespace libcoll
{

using WorkPointer = c10::intrusive_ptr<c10d::Work>;
using c10d::OpType;

// A flat tensor in memory that the node's other ranks can read and write.
inline at::Tensor shared_tensor(int64_t count, at::ScalarType type)
{
    size_t bytes = 0;
    TORCH_CHECK_VALUE(count >= 0 && !__builtin_mul_overflow(count, c10::elementSize(type), &bytes),
                      "libcoll: a tensor cannot have ", count, " elements");
    void *memory = coll_alloc(bytes);
    TORCH_CHECK_WITH(OutOfMemoryError, memory, "libcoll: no memory for a tensor of ", bytes,
                     " bytes");
    return at::from_blob(memory, {count}, coll_free, at::TensorOptions(type));
}

class Backend : public c10d::Backend
{
  public:
    // Takes the team over.
    Backend(coll_team *team, Milliseconds timeout)
        : c10d::Backend(coll_team_rank(team), coll_team_size(team)), team_(team),
          options_(c10::make_intrusive<Options>("coll", timeout))
    {
    }

    ~Backend() override
    {
        coll_team_free(team_);
    }

    const std::string getBackendName() const override
    {
        return "coll";
    }

    c10::intrusive_ptr<Options> getBackendOptions() override
    {
        return options_;
    }

    void setTimeout(Milliseconds timeout) override
    {
        std::lock_guard lock(mutex_);
        check(coll_team_set_timeout(team(), std::chrono::duration<double>(timeout).count()));
        options_->timeout = timeout;
    }

    // A group's count of calls starts at 0 on all its ranks.
    void setSequenceNumberForGroup() override
    {
        calls_ = 0;
    }

    uint64_t getSequenceNumberForGroup() override
    {
        return calls_;
    }

    c10d::ErrorType getError() override
    {
        std::lock_guard lock(mutex_);
        coll_status status = coll_team_status(team());
        return status == COLL_OK              ? c10d::ErrorType::SUCCESS
               : status == COLL_ERROR_TIMEOUT ? c10d::ErrorType::TIMEOUT
                                              : c10d::ErrorType::COMM_ERROR;
    }

    bool supportsTensorAlloc(c10::DeviceIndex) override
    {
        return true;
    }

    at::Tensor allocateTensor(long count, at::TensorOptions options) override
    {
        return shared_tensor(count, options.dtype().toScalarType());
    }

    void abort() override
    {
        std::lock_guard lock(mutex_);
        if (team_)
            coll_team_abort(team_);
    }

    void shutdown() override
    {
        std::unique_lock lock(mutex_);
        coll_team_free(std::exchange(team_, nullptr));
        std::function<void()> then = std::exchange(after_shutdown, nullptr);
        lock.unlock();
        if (then)
            then();
    }

    // Set for the default group, with which the job ends.
    std::function<void()> after_shutdown;

    WorkPointer barrier(const c10d::BarrierOptions &options) override
    {
        if (options.timeout != c10d::kUnsetTimeout && !options.asyncOp) {
            monitoredBarrier(options, false);
            return start(OpType::BARRIER, [](Call &) {});
        }
        return start(OpType::BARRIER,
                     [&](Call &call) { check(coll_ibarrier(team(), call.add_request())); });
    }

    // libcoll's timeout always names all the ranks that are missing.
    void monitoredBarrier(const c10d::BarrierOptions &options, bool) override
    {
        Milliseconds usual = options_->timeout;
        setTimeout(options.timeout == c10d::kUnsetTimeout ? usual : options.timeout);
        barrier({})->wait();
        setTimeout(usual);
    }

    WorkPointer broadcast(Tensors &tensors, const c10d::BroadcastOptions &options) override
    {
        return start(OpType::BROADCAST, [&](Call &call) {
            int root = static_cast<int>(options.rootRank);
            Memory data = to_write(call, only_one(tensors), root == rank_);
            check(coll_ibcast(team(), data.start, data.bytes, COLL_BYTE, root, call.add_request()));
        });
    }

    WorkPointer allreduce(Tensors &tensors, const c10d::AllreduceOptions &options) override
    {
        if (only_one(tensors).is_sparse())
            return allreduce_sparse(tensors, options);
        return start(OpType::ALLREDUCE,
                     [&](Call &call) { add_allreduce(call, tensors[0], options.reduceOp); });
    }

    WorkPointer allreduce_coalesced(Tensors &tensors,
                                    const c10d::AllreduceCoalescedOptions &options) override
    {
        return start(OpType::ALLREDUCE_COALESCED, [&](Call &call) {
            // Short tensors share one call. For a long one, the copies would cost more than a call.
            const size_t longest_joined = 16384;
            Tensors short_ones;
            for (const at::Tensor &tensor : tensors)
                if (tensor.nbytes() <= longest_joined &&
                    tensor.scalar_type() == tensors[0].scalar_type())
                    short_ones.push_back(tensor);
                else
                    add_allreduce(call, tensor, options.reduceOp);
            if (!short_ones.empty()) {
                at::Tensor flat = joined(short_ones);
                add_allreduce(call, flat, options.reduceOp);
                call.on_success.emplace_back([flat, short_ones] {
                    int64_t first = 0;
                    for (const at::Tensor &tensor : short_ones) {
                        tensor.copy_(flat.narrow(0, first, tensor.numel()).view(tensor.sizes()));
                        first += tensor.numel();
                    }
                });
            }
            call.outputs = tensors;
        });
    }

    // All ranks gather all entries, and add them up alike. The call first waits for their numbers.
    WorkPointer allreduce_sparse(Tensors &tensors, const c10d::AllreduceOptions &options) override
    {
        TORCH_CHECK_VALUE(options.reduceOp.op_ == c10d::ReduceOp::SUM,
                          "libcoll can only sum sparse tensors");
        WithoutAutograd guard;
        at::Tensor tensor = only_one(tensors), own = tensor.coalesce();
        at::Tensor own_count = at::tensor(own._nnz(), at::kLong),
                   counts = at::empty({size_}, at::kLong);
        _allgather_base(counts, own_count, {})->wait();
        return start(OpType::_ALLREDUCE_SPARSE, [&](Call &call) {
            auto gathered = [&](const at::Tensor &rows) {
                std::vector<int64_t> sizes = rows.sizes().vec();
                sizes[0] = counts.sum().item<int64_t>();
                at::Tensor all = at::empty(sizes, rows.options());
                add_allgather(call,
                              all.split_with_sizes({counts.data_ptr<int64_t>(), count_of(counts)}),
                              rows);
                return all;
            };
            at::Tensor indices = gathered(own._indices().t()), values = gathered(own._values());
            call.on_success.emplace_back([=] {
                tensor.copy_(
                    at::sparse_coo_tensor(indices.t(), values, tensor.sizes(), tensor.options())
                        .coalesce());
            });
            call.outputs = tensors;
        });
    }

    WorkPointer reduce(Tensors &tensors, const c10d::ReduceOptions &options) override
    {
        return start(OpType::REDUCE, [&](Call &call) {
            const at::Tensor &tensor = only_one(tensors);
            bool is_root = options.rootRank == rank_;
            Memory data = is_root ? to_write(call, tensor, true) : to_read(call, tensor);
            call.outputs = tensors;
            check(coll_ireduce(team(), is_root ? COLL_IN_PLACE : data.start,
                               is_root ? data.start : nullptr, count_of(tensor), type_of(tensor),
                               op_of(options.reduceOp, tensor), static_cast<int>(options.rootRank),
                               call.add_request()));
        });
    }

    WorkPointer allgather(std::vector<Tensors> &outputs, Tensors &inputs,
                          const c10d::AllgatherOptions &) override
    {
        return start(OpType::ALLGATHER,
                     [&](Call &call) { add_allgather(call, only_one(outputs), only_one(inputs)); });
    }

    WorkPointer allgather_coalesced(std::vector<Tensors> &outputs_by_rank, Tensors &inputs,
                                    const c10d::AllgatherOptions &) override
    {
        return start(OpType::ALLGATHER_COALESCED, [&](Call &call) {
            for (size_t i = 0; i < inputs.size(); i++) {
                Tensors outputs;
                for (const Tensors &of_rank : outputs_by_rank)
                    outputs.push_back(of_rank.at(i));
                add_allgather(call, outputs, inputs[i]);
            }
        });
    }

    WorkPointer _allgather_base(at::Tensor &output, at::Tensor &input,
                                const c10d::AllgatherOptions &) override
    {
        return start(OpType::_ALLGATHER_BASE,
                     [&](Call &call) { add_allgather(call, output, input); });
    }

    WorkPointer allgather_into_tensor_coalesced(Tensors &outputs, Tensors &inputs,
                                                const c10d::AllgatherOptions &) override
    {
        return start(OpType::COALESCED, [&](Call &call) {
            for (size_t i = 0; i < inputs.size(); i++)
                add_allgather(call, outputs.at(i), inputs[i]);
        });
    }

    WorkPointer gather(std::vector<Tensors> &outputs, Tensors &inputs,
                       const c10d::GatherOptions &options) override
    {
        return start(OpType::GATHER, [&](Call &call) {
            bool is_root = options.rootRank == rank_;
            Blocks all = is_root ? blocks_to_write(call, only_one(outputs)) : Blocks();
            Memory own = to_read(call, only_one(inputs));
            if (is_root)
                copy_memory(all.list[own_index()], own);
            check(coll_igatherv(team(), is_root ? COLL_IN_PLACE : own.start, own.bytes, all.base,
                                all.counts.data(), all.offsets.data(), COLL_BYTE,
                                static_cast<int>(options.rootRank), call.add_request()));
        });
    }

    WorkPointer scatter(Tensors &outputs, std::vector<Tensors> &inputs,
                        const c10d::ScatterOptions &options) override
    {
        return start(OpType::SCATTER, [&](Call &call) {
            Memory own = to_write(call, only_one(outputs));
            Blocks all =
                options.rootRank == rank_ ? blocks_to_read(call, only_one(inputs), own) : Blocks();
            check(coll_iscatterv(team(), all.base, all.counts.data(), all.offsets.data(), own.start,
                                 own.bytes, COLL_BYTE, static_cast<int>(options.rootRank),
                                 call.add_request()));
        });
    }

    WorkPointer reduce_scatter(Tensors &outputs, std::vector<Tensors> &inputs,
                               const c10d::ReduceScatterOptions &options) override
    {
        return start(OpType::REDUCE_SCATTER, [&](Call &call) {
            const at::Tensor &output = only_one(outputs);
            std::vector<size_t> counts;
            for (const at::Tensor &block : one_for_each_rank(only_one(inputs)))
                counts.push_back(count_of(block));
            check_blocks(inputs[0][own_index()], output, 1);
            check(coll_ireduce_scatter(team(), memory_of(call, joined(inputs[0])).start,
                                       to_write(call, output).start, counts.data(), type_of(output),
                                       op_of(options.reduceOp, output), call.add_request()));
        });
    }

    WorkPointer _reduce_scatter_base(at::Tensor &output, at::Tensor &input,
                                     const c10d::ReduceScatterOptions &options) override
    {
        return start(OpType::_REDUCE_SCATTER_BASE, [&](Call &call) {
            add_reduce_scatter(call, output, input, options.reduceOp);
        });
    }

    WorkPointer reduce_scatter_tensor_coalesced(Tensors &outputs, Tensors &inputs,
                                                const c10d::ReduceScatterOptions &options) override
    {
        return start(OpType::COALESCED, [&](Call &call) {
            for (size_t i = 0; i < inputs.size(); i++)
                add_reduce_scatter(call, outputs.at(i), inputs[i], options.reduceOp);
        });
    }

    // A rank without splits cannot know whether the others have some, so all calls are irregular.
    WorkPointer alltoall_base(at::Tensor &output, at::Tensor &input,
                              std::vector<int64_t> &output_splits,
                              std::vector<int64_t> &input_splits,
                              const c10d::AllToAllOptions &) override
    {
        return start(OpType::ALLTOALL_BASE, [&](Call &call) {
            Memory written = to_write(call, output);
            add_alltoall(call, split(written, output, output_splits),
                         split(to_read(call, input, written), input, input_splits));
        });
    }

    WorkPointer alltoall(Tensors &outputs, Tensors &inputs, const c10d::AllToAllOptions &) override
    {
        return start(OpType::ALLTOALL, [&](Call &call) {
            Blocks written = blocks_to_write(call, outputs);
            add_alltoall(call, written, blocks_to_read(call, inputs, written.list));
        });
    }

    WorkPointer send(Tensors &tensors, int destination, int tag) override
    {
        return start(OpType::SEND, [&](Call &call) {
            Memory data = to_read(call, only_one(tensors));
            check(coll_isend(team(), data.start, data.bytes, COLL_BYTE, destination, tag,
                             call.add_request()));
        });
    }

    // A message may be shorter than its tensor, whose other elements then keep their values.
    WorkPointer recv(Tensors &tensors, int source, int tag) override
    {
        return start(source == COLL_ANY_SOURCE ? OpType::RECVANYSOURCE : OpType::RECV,
                     [&](Call &call) {
                         Memory data = to_write(call, only_one(tensors), true);
                         check(coll_irecv(team(), data.start, data.bytes, COLL_BYTE, source, tag,
                                          &call.envelope, call.add_request()));
                     });
    }

    WorkPointer recvAnysource(Tensors &tensors, int tag) override
    {
        return recv(tensors, COLL_ANY_SOURCE, tag);
    }

  private:
    coll_team *team() const
    {
        TORCH_CHECK_WITH(DistBackendError, team_, "libcoll: the process group has been destroyed");
        return team_;
    }

    size_t own_index() const
    {
        return static_cast<size_t>(rank_);
    }

    // If `add_requests` throws, the work's destructor lets the requests that it has added finish.
    template <typename Function> WorkPointer start(OpType kind, Function add_requests)
    {
        auto call = std::make_shared<Call>();
        WorkPointer work = c10::make_intrusive<Work>(rank_, kind, call);
        WithoutAutograd guard;
        std::lock_guard lock(mutex_);
        calls_++;
        add_requests(*call);
        return work;
    }

    const Tensors &one_for_each_rank(const Tensors &list) const
    {
        TORCH_CHECK_VALUE(list.size() == static_cast<size_t>(size_), "libcoll: the list has ",
                          list.size(), " tensors, and the group has ", size_, " ranks");
        return list;
    }

    static void check_blocks(const at::Tensor &whole, const at::Tensor &block, int blocks)
    {
        TORCH_CHECK_VALUE(
            whole.scalar_type() == block.scalar_type() && whole.numel() == block.numel() * blocks,
            "libcoll: expected ", blocks, " times ", block.numel(), " elements of ",
            block.scalar_type(), ", and got ", whole.numel(), " of ", whole.scalar_type());
    }

    Blocks blocks_to_write(Call &call, const Tensors &tensors) const
    {
        std::vector<Memory> list;
        for (const at::Tensor &tensor : one_for_each_rank(tensors))
            list.push_back(to_write(call, tensor));
        return Blocks(std::move(list));
    }

    Blocks blocks_to_read(Call &call, const Tensors &tensors, c10::ArrayRef<Memory> written) const
    {
        std::vector<Memory> list;
        for (const at::Tensor &tensor : one_for_each_rank(tensors))
            list.push_back(to_read(call, tensor, written));
        return Blocks(std::move(list));
    }

    // Cuts a tensor's memory into so many rows for each rank, or without `rows` into equal parts.
    Blocks split(Memory whole, const at::Tensor &tensor, const std::vector<int64_t> &rows) const
    {
        c10d::checkSplitSizes(rows, tensor, size_);
        size_t all_rows = static_cast<size_t>(tensor.size(0)), ranks = static_cast<size_t>(size_);
        std::vector<Memory> list;
        for (size_t rank = 0; rank < ranks; rank++) {
            TORCH_CHECK_VALUE(rows.empty() || rows[rank] >= 0, "libcoll: a split size is negative");
            size_t own_rows = rows.empty() ? all_rows / ranks : static_cast<size_t>(rows[rank]);
            list.push_back({whole.start, own_rows ? whole.bytes / all_rows * own_rows : 0});
            whole.start += list.back().bytes;
        }
        return Blocks(std::move(list));
    }

    void add_allreduce(Call &call, const at::Tensor &tensor, const c10d::ReduceOp &op)
    {
        check(coll_iallreduce(team(), COLL_IN_PLACE, to_write(call, tensor, true).start,
                              count_of(tensor), type_of(tensor), op_of(op, tensor),
                              call.add_request()));
    }

    // Both allgathers work in place, since the input may be a part of the output on some ranks.
    void add_allgather(Call &call, const Tensors &outputs, const at::Tensor &input)
    {
        Blocks all = blocks_to_write(call, outputs);
        copy_memory(all.list[own_index()], to_read(call, input));
        check(coll_iallgatherv(team(), COLL_IN_PLACE, all.base, all.counts.data(),
                               all.offsets.data(), COLL_BYTE, call.add_request()));
    }

    void add_allgather(Call &call, const at::Tensor &output, const at::Tensor &input)
    {
        check_blocks(output, input, size_);
        Memory all = to_write(call, output), own = to_read(call, input);
        copy_memory({all.start + own_index() * own.bytes, own.bytes}, own);
        check(coll_iallgather(team(), COLL_IN_PLACE, all.start, own.bytes, COLL_BYTE,
                              call.add_request()));
    }

    void add_reduce_scatter(Call &call, const at::Tensor &output, const at::Tensor &input,
                            const c10d::ReduceOp &op)
    {
        check_blocks(input, output, size_);
        Memory written = to_write(call, output);
        check(coll_ireduce_scatter_block(team(), to_read(call, input, written).start, written.start,
                                         count_of(output), type_of(output), op_of(op, output),
                                         call.add_request()));
    }

    void add_alltoall(Call &call, const Blocks &written, const Blocks &read)
    {
        check(coll_ialltoallv(team(), read.base, read.counts.data(), read.offsets.data(),
                              written.base, written.counts.data(), written.offsets.data(),
                              COLL_BYTE, call.add_request()));
    }

    std::mutex mutex_; // a team takes its collectives from one thread at a time
    coll_team *team_;
    c10::intrusive_ptr<Options> options_;
    std::atomic<uint64_t> calls_ = 0;
};

} // namespace libcoll
