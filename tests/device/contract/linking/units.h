// Functions that are compiled apart, in ways that a linker could mix up. Each throws unless its
// calls give the right results.
#pragma once

#include "warpbook/sort_by.h"
#include "warpbook/workspace.h"

// Both are every_primitive.cu. The foreign one is for a GPU that is not here, so it is never
// called.
void call_every_primitive(warpbook::Workspace& workspace, warpbook::SortBy by);
void call_every_primitive_abroad(warpbook::Workspace& workspace, warpbook::SortBy by);

// It shares the launcher's functions with those, but not its kernel.
void call_one_scan(warpbook::Workspace& workspace);
