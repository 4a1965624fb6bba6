// A RapidCheck property on the generated cases. Put your own engine in the place of `time_of_impact`.

#include <osculate/rapidcheck.hpp>

using namespace osculate;

int main() {
  const bool passed = rc::check("a near graze is stopped just when it dips in", [] {
    const Case graze = *cases({.family = Family::near_graze, .order = 2});
    RC_ASSERT(time_of_impact(graze.query).status == graze.contact.status);
  });
  return passed ? 0 : 1;
}
