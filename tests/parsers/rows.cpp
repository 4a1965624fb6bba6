// Rows of fractions, which are then answered.

#include "io/formats/rational_csv.hpp"
#include "require.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osculate;
  return for_each_record<io::RowSplitter>(data, size, [](const io::Record& record) {
    std::array<linear::Path<Vec3>, 4> v;
    if (!io::read_vertices(record, v).error.empty()) return;
    const linear::Impact<Vec3> impact = time_of_impact(linear::EdgeEdge{{v[0], v[1]}, {v[2], v[3]}});
    require(impact.status != Status::error, "what is read is answered");
  });
}
