// Nothing is measured on a contender that gives wrong answers.
#pragma once

#include "rig.h"

namespace ladder::bench {

// Loads and updates small boards, one of the job's workload and one full of ties. Returns digests
// of all their "ranks" and, if the design has pages, of their "scores" in order, to compare with
// Ladder's. Throws unless each member is at the position that Find gives.
Figures DigestAnswers(Rig& rig);

// Throws unless the ranks of some members equal a count over the workload, which it makes without
// the contender. Any updates so far must have set the scores of random members.
Figures CheckRanks(Rig& rig);

}  // namespace ladder::bench
