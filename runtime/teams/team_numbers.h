/* Allocates this process's numbers for its teams, which tell the teams' messages apart. A message
 * carries its receiver's number for the team. So the members need not agree on one, and a number is
 * free again as soon as its team's last call has ended here. Only runtime/teams/ calls this, from
 * any thread; it takes no lock. */
#ifndef RUNTIME_TEAMS_TEAM_NUMBERS_H
#define RUNTIME_TEAMS_TEAM_NUMBERS_H

#include <stdint.h>

#define NO_TEAM_NUMBER UINT32_MAX

/* Takes the lowest free number below the limit. Returns NO_TEAM_NUMBER if there is none. */
uint32_t team_number_take(uint32_t limit);
void team_number_return(uint32_t number);

#endif
