// The Python module that libcoll/__init__.py loads. It makes backends, and owns the process's job.
#include "backend.hpp"

#include <numeric>
#include <pybind11/chrono.h>
#include <torch/csrc/utils/pybind.h>

namespace libcoll
{
namespace
{

std::mutex job_mutex;
// No destructor runs at exit, when the store's threads may be gone.
Job *job = nullptr;

void end_job(bool aborts)
{
    std::lock_guard lock(job_mutex);
    std::unique_ptr<Job> ending(std::exchange(job, nullptr));
    if (ending && aborts)
        coll_team_abort(ending->world());
    if (ending)
        ending->end();
}

c10::intrusive_ptr<c10d::Backend> make_backend(const c10d::DistributedBackendOptions &options)
{
    std::vector<int64_t> ranks = options.global_ranks_in_group;
    bool is_default = ranks.empty();
    if (is_default) {
        ranks.resize(static_cast<size_t>(options.group_size));
        std::iota(ranks.begin(), ranks.end(), 0);
    }
    auto timeout = std::chrono::duration_cast<Milliseconds>(options.timeout);
    std::lock_guard lock(job_mutex);
    if (!job)
        job = new Job(options.store, options.group_rank, ranks, timeout);
    coll_team *team = job->make_team(ranks, timeout);
    coll_team_set_name(team,
                       is_default ? "the default group" : ("group " + options.group_id).c_str());
    auto backend = c10::make_intrusive<Backend>(team, timeout);
    if (is_default)
        backend->after_shutdown = [] { end_job(false); };
    return backend;
}

} // namespace
} // namespace libcoll

PYBIND11_MODULE(libcoll_adapter, module)
{
    using without_gil = pybind11::call_guard<pybind11::gil_scoped_release>;
    module.def("make_backend", libcoll::make_backend, without_gil());
    module.def("end_job", libcoll::end_job, without_gil());
    module.def("shared_tensor", libcoll::shared_tensor);
}
