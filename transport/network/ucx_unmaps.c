/* Tests whether UCX is told when memory is unmapped. Several libraries patch munmap, and only the
 * last patch takes effect. Open MPI also promises UCX to forward the events, and stops doing so
 * when its UCX components close. So the only reliable test is to unmap a page. */
#include "transport/network/ucx_options.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <ucm/api/ucm.h>
#include <unistd.h>

typedef struct trial {
    void *page;
    atomic_bool heard;
} trial;

static void on_unmap(ucm_event_type_t type, ucm_event_t *event, void *context)
{
    (void)type;
    trial *mine = context;
    if (event->vm_unmapped.address == mine->page)
        mine->heard = true;
}

bool ucx_hears_of_unmaps(void)
{
    size_t bytes = (size_t)getpagesize();
    trial mine = {.page = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
    if (mine.page == MAP_FAILED)
        return false;
    bool listening = ucm_set_event_handler(UCM_EVENT_VM_UNMAPPED | UCM_EVENT_FLAG_NO_INSTALL, 0,
                                           on_unmap, &mine) == UCS_OK;
    munmap(mine.page, bytes);
    if (listening)
        ucm_unset_event_handler(UCM_EVENT_VM_UNMAPPED | UCM_EVENT_FLAG_NO_INSTALL, on_unmap, &mine);
    return mine.heard;
}
