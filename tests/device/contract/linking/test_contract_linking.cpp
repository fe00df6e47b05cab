// The primitives launch their own file's kernels, whatever else is linked in. CMakeLists.txt builds
// this twice: after an object for another GPU, and with two shared libraries.

#include "device/contract/linking/units.h"
#include "support/suite.h"

int main(int argc, char** argv) {
  support::Suite suite("Checks the primitives among other copies of themselves.");
  suite.add("every_primitive", [] {
    warpbook::Workspace workspace;
    call_one_scan(workspace);
    call_every_primitive(workspace, {});
    call_one_scan(workspace);
  });
  return suite.run(argc, argv);
}
