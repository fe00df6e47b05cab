// The direction of a rank or a sort. Either way, equal keys keep the order in which they came.
#pragma once

namespace warpbook {

enum class SortOrder : unsigned char { ascending, descending };

}  // namespace warpbook
