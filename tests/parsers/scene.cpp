// A scene, which is then set up.

#include "io/json/scene_json.hpp"
#include "require.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osculate;
  return for_each_record(data, size, [](const io::Record& record) {
    const io::SceneRecord staged = io::read_scene(record);
    if (!staged.error.empty()) return;
    require(staged.body_names.size() == staged.scene.bodies.size(), "every body has a name");
    require(world::World(staged.scene).time() == 0, "a world starts at 0");
  });
}
