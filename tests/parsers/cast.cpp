// The scene of a cast, which is then indexed, and a cast in either dimension.

#include "io/json/cast_json.hpp"
#include "require.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osculate;
  return for_each_record(data, size, [](const io::Record& record) {
    io::ParsedCast<io::Plane> in_plane;
    io::ParsedCast<io::Space> in_space;
    require(!io::read_cast(record, {}, in_plane).error.empty() ||
                !io::read_cast(record, {}, in_space).error.empty(),
            "no cast is valid in both dimensions");
    const io::CastScene scene = io::read_cast_scene(record);
    require(scene.in<io::Plane>().scene.size() == scene.in<io::Plane>().names.size(),
            "every body has a name");
    require(scene.in<io::Space>().scene.size() == scene.in<io::Space>().names.size(),
            "every body has a name");
  });
}
