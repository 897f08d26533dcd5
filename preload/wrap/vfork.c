#include "wrap/vfork.h"

#include "session/children.h"
#include "session/identity.h"
#include "session/session.h"
#include "sys/real.h"

void *vfork_address(void)
{
	return real_address(REAL_vfork);
}

void *vfork_enter(void *return_address)
{
	/* A nested vfork, from the child or a handler, is not traced. */
	if (!session_is_recording() || vfork_state.return_address)
		return NULL;

	vfork_state.return_address = return_address;
	vfork_state.spawn_ns = spawn_begin().time_ns;
	return vfork_address();
}

void *vfork_leave(pid_t result)
{
	struct vfork_state state = vfork_state;

	if (result == 0)
		return state.return_address;

	vfork_state = (struct vfork_state){ 0 };
	pages_unmap(&state.exec_pages);
	if (result > 0)
		spawn_record((struct pt_stamp){ identity_ensure_start(),
		                                state.spawn_ns },
		             PT_BY_VFORK, result, NULL);
	return state.return_address;
}
