#include "rewrite/passes.hpp"

namespace trueshape::rewrite {

void fold(Draft& draft) { drop_dead_code(draft); }

}  // namespace trueshape::rewrite
