// From tensors and PyTorch's operations to what libcoll takes: dense memory, types and operations.
#pragma once

#include "work.hpp"

#include <ATen/ATen.h>
#include <torch/csrc/distributed/c10d/Types.hpp>

namespace libcoll
{

using Tensors = std::vector<at::Tensor>;

inline coll_type type_of(const at::Tensor &tensor)
{
    switch (tensor.scalar_type()) {
    case at::kBool:
        return COLL_BOOL;
    case at::kChar:
        return COLL_INT8;
    case at::kByte:
        return COLL_UINT8;
    case at::kShort:
        return COLL_INT16;
    case at::kUInt16:
        return COLL_UINT16;
    case at::kInt:
        return COLL_INT32;
    case at::kUInt32:
        return COLL_UINT32;
    case at::kLong:
        return COLL_INT64;
    case at::kUInt64:
        return COLL_UINT64;
    case at::kHalf:
        return COLL_HALF;
    case at::kBFloat16:
        return COLL_BFLOAT16;
    case at::kFloat:
        return COLL_FLOAT;
    case at::kDouble:
        return COLL_DOUBLE;
    case at::kComplexFloat:
        return COLL_FLOAT_COMPLEX;
    case at::kComplexDouble:
        return COLL_DOUBLE_COMPLEX;
    default:
        TORCH_CHECK_TYPE(false, "libcoll cannot reduce tensors of ", tensor.scalar_type());
    }
}

inline coll_op op_of(const c10d::ReduceOp &op, const at::Tensor &tensor)
{
    bool is_bool = tensor.scalar_type() == at::kBool;
    switch (op.op_) {
    case c10d::ReduceOp::SUM:
        return is_bool ? COLL_LOR : COLL_SUM;
    case c10d::ReduceOp::AVG:
        return COLL_AVG;
    case c10d::ReduceOp::PRODUCT:
        return is_bool ? COLL_LAND : COLL_PROD;
    case c10d::ReduceOp::MIN:
        return is_bool ? COLL_LAND : COLL_MIN;
    case c10d::ReduceOp::MAX:
        return is_bool ? COLL_LOR : COLL_MAX;
    case c10d::ReduceOp::BAND:
        return is_bool ? COLL_LAND : COLL_BAND;
    case c10d::ReduceOp::BOR:
        return is_bool ? COLL_LOR : COLL_BOR;
    case c10d::ReduceOp::BXOR:
        return is_bool ? COLL_LXOR : COLL_BXOR;
    default:
        TORCH_CHECK_VALUE(false, "libcoll has no PREMUL_SUM; scale the tensor, and use SUM");
    }
}

inline size_t count_of(const at::Tensor &tensor)
{
    return static_cast<size_t>(tensor.numel());
}

template <typename Item> Item &only_one(std::vector<Item> &list)
{
    TORCH_CHECK_VALUE(list.size() == 1, "libcoll takes one tensor from each process, not ",
                      list.size());
    return list[0];
}

// Whether the tensor's memory holds its elements as they are, in row-major order.
inline bool is_dense(const at::Tensor &tensor)
{
    TORCH_CHECK_VALUE(tensor.is_cpu(), "libcoll works on CPU tensors, and this one is on ",
                      tensor.device(), ". For GPU tensors, use the backend \"cpu:coll,cuda:nccl\"");
    TORCH_CHECK_VALUE(tensor.layout() == at::kStrided,
                      "libcoll takes sparse tensors only in all_reduce");
    return tensor.is_contiguous() && !tensor.is_conj() && !tensor.is_neg();
}

struct Memory {
    char *start;
    size_t bytes;

    bool overlaps(Memory other) const
    {
        return start < other.start + other.bytes && other.start < start + bytes;
    }
};

// The call keeps the tensor alive.
inline Memory memory_of(Call &call, const at::Tensor &dense)
{
    call.tensors_in_use.push_back(dense);
    return {static_cast<char *>(dense.data_ptr()), dense.nbytes()};
}

inline at::Tensor dense_copy_of(const at::Tensor &tensor)
{
    return at::empty(tensor.sizes(), tensor.options()).copy_(tensor);
}

// The tensor's own memory, or a copy's if the tensor is not dense or overlaps what the call writes.
inline Memory to_read(Call &call, const at::Tensor &tensor, c10::ArrayRef<Memory> written = {})
{
    if (is_dense(tensor)) {
        Memory own = memory_of(call, tensor);
        if (std::none_of(written.begin(), written.end(),
                         [&](Memory one) { return own.overlaps(one); }))
            return own;
    }
    return memory_of(call, dense_copy_of(tensor));
}

// The tensor's own memory, or that of a dense one that is copied to it when the call has ended.
inline Memory to_write(Call &call, const at::Tensor &tensor, bool is_read_too = false)
{
    call.outputs.push_back(tensor);
    if (is_dense(tensor))
        return memory_of(call, tensor);
    at::Tensor dense =
        is_read_too ? dense_copy_of(tensor) : at::empty(tensor.sizes(), tensor.options());
    call.on_success.emplace_back([tensor, dense] { tensor.copy_(dense); });
    return memory_of(call, dense);
}

// Joins tensors of one type into a new, flat one.
inline at::Tensor joined(const Tensors &tensors)
{
    Tensors flat;
    for (const at::Tensor &tensor : tensors) {
        TORCH_CHECK_VALUE(tensor.scalar_type() == tensors[0].scalar_type(),
                          "libcoll: the tensors of a list must have one type");
        flat.push_back(is_dense(tensor) ? tensor.view(-1) : dense_copy_of(tensor).view(-1));
    }
    return at::cat(flat);
}

inline void copy_memory(Memory to, Memory from)
{
    TORCH_CHECK_VALUE(to.bytes == from.bytes, "libcoll: this rank's tensor has ", from.bytes,
                      " bytes, and its place among all ranks' has ", to.bytes);
    if (to.bytes && to.start != from.start)
        std::memmove(to.start, from.start, to.bytes);
}

// A block of memory for each rank, as the arguments of an irregular collective on bytes. The
// offsets count from the lowest block, so the tensors of a list need not be copied together.
struct Blocks {
    std::vector<Memory> list;
    char *base = nullptr;
    std::vector<size_t> counts, offsets;

    Blocks() = default;
    explicit Blocks(std::vector<Memory> blocks) : list(std::move(blocks))
    {
        for (Memory block : list)
            if (block.bytes && (!base || block.start < base))
                base = block.start;
        for (Memory block : list) {
            counts.push_back(block.bytes);
            offsets.push_back(block.bytes ? static_cast<size_t>(block.start - base) : 0);
        }
    }
};

} // namespace libcoll
