#include "io/formats/fclib.hpp"
#include "dynamics/solver/support.hpp"

#include <hdf5.h>

#include <map>

namespace osculate::io {
namespace {

using Sets = std::map<std::string, std::vector<double>>;

std::string image_of(const Sets& sets) {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  const hid_t links = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_fapl_core(access, 4096, false);
  H5Pset_create_intermediate_group(links, 1);
  const hid_t file = H5Fcreate("image", H5F_ACC_TRUNC, H5P_DEFAULT, access);
  for (const auto& [path, values] : sets) {
    const hsize_t size = values.size();
    const hid_t space = H5Screate_simple(1, &size, nullptr);
    const hid_t set =
        H5Dcreate2(file, path.c_str(), H5T_NATIVE_DOUBLE, space, links, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    for (const hid_t id : {set, space}) H5Idec_ref(id);
  }
  H5Fflush(file, H5F_SCOPE_GLOBAL);
  std::string bytes(static_cast<std::size_t>(H5Fget_file_image(file, nullptr, 0)), 0);
  H5Fget_file_image(file, bytes.data(), bytes.size());
  for (const hid_t id : {file, links, access}) H5Idec_ref(id);
  return bytes;
}

/// Its sizes and `nz`, then `p`, `i` and `x`.
void put_matrix(Sets& sets, const std::string& path, Vec3 sizes,
                const std::array<std::vector<double>, 3>& arrays) {
  for (const auto& [key, values] : Sets{{"/m", {sizes.x}},
                                        {"/n", {sizes.y}},
                                        {"/nz", {sizes.z}},
                                        {"/p", arrays[0]},
                                        {"/i", arrays[1]},
                                        {"/x", arrays[2]}})
    sets[path + key] = values;
}

Sets local_sets() {
  Sets sets{
      {"fclib_local/spacedim", {2}}, {"fclib_local/vectors/mu", {0.5}}, {"fclib_local/vectors/q", {-1, 2}}};
  put_matrix(sets, "fclib_local/W", {2, 2, 3}, {{{0, 1, 1}, {0, 0, 1}, {4, 1, 3}}});
  return sets;
}

std::vector<double> dense_of(const solver::Problem& problem) {
  std::vector<double> dense(problem.q.size() * problem.q.size());
  for (const solver::Entry& entry : problem.W)
    dense.at(entry.row * problem.q.size() + entry.column) += entry.value;
  for (double& x : dense) x = std::round(x * 1e12) / 1e12;
  return dense;
}

TEST(Fclib, TripletsColumnsAndRowsGiveOneMatrix) {
  Sets sets = local_sets();
  const std::vector<double> want{4, 1, 0, 3};
  ASSERT_TRUE(is_hdf5(image_of(sets)));
  EXPECT_EQ(dense_of(read_fclib(image_of(sets)).problem), want);
  put_matrix(sets, "fclib_local/W", {2, 2, -1}, {{{0, 1, 3}, {0, 0, 1, 9}, {4, 1, 3, NAN}}});
  EXPECT_EQ(dense_of(read_fclib(image_of(sets)).problem), want);
  put_matrix(sets, "fclib_local/W", {2, 2, -2}, {{{0, 2, 3}, {0, 1, 1}, {4, 1, 3}}});
  EXPECT_EQ(dense_of(read_fclib(image_of(sets)).problem), want);

  put_matrix(sets, "fclib_local/V", {2, 1, 1}, {{{0}, {1}, {7}}});
  put_matrix(sets, "fclib_local/R", {1, 1, 1}, {{{0}, {0}, {8}}});
  sets["fclib_local/vectors/s"] = {9};
  const solver::Problem mixed = read_fclib(image_of(sets)).problem;
  EXPECT_EQ(dense_of(mixed), (std::vector<double>{4, 1, 0, 0, 3, 7, 0, 7, 8}));
  EXPECT_TRUE(mixed.bilateral == 1 && mixed.q == (std::vector<double>{-1, 2, 9}));
}

Sets global_sets() {
  Sets sets{{"fclib_global/spacedim", {2}},
            {"fclib_global/vectors/mu", {0.5}},
            {"fclib_global/vectors/f", {1, 0}},
            {"fclib_global/vectors/w", {10, 20}},
            {"fclib_global/vectors/b", {30}}};
  // M⁻¹ is [[1, -1], [-1, 2]]; H is [[1, 2], [0, 1]], and G is (0, 1).
  put_matrix(sets, "fclib_global/M", {2, 2, 4}, {{{0, 0, 1, 1}, {0, 1, 0, 1}, {2, 1, 1, 1}}});
  put_matrix(sets, "fclib_global/H", {2, 2, 3}, {{{0, 1, 1}, {0, 0, 1}, {1, 2, 1}}});
  put_matrix(sets, "fclib_global/G", {2, 1, 1}, {{{0}, {1}, {1}}});
  return sets;
}

TEST(Fclib, AGlobalProblemIsCondensed) {
  Sets sets = global_sets();
  const solver::Problem problem = read_fclib(image_of(sets)).problem;
  EXPECT_EQ(dense_of(problem), (std::vector<double>{1, 1, -1, 1, 2, 0, -1, 0, 2}));
  EXPECT_TRUE(solver::test::near({problem.q[0], problem.q[1], problem.q[2]}, {11, 21, 29}));
  sets["fclib_global/M/x"][3] = -1;
  EXPECT_TRUE(solver::test::refuses([&] { return read_fclib(image_of(sets)); }, "positive definite"));
}

/// The same matrices with their rows in `p`, as `fclib.h` describes triplets.
Sets with_rows_in_p(Sets sets) {
  for (auto& [path, values] : sets) {
    if (path.ends_with("/i")) values.swap(sets.at(path.substr(0, path.size() - 1) + "p"));
  }
  return sets;
}

TEST(Fclib, AnOblongMatrixDecidesTheOrderOfAllTriplets) {
  Sets local = local_sets();
  put_matrix(local, "fclib_local/V", {2, 1, 1}, {{{0}, {1}, {7}}});
  put_matrix(local, "fclib_local/R", {1, 1, 1}, {{{0}, {0}, {8}}});
  local["fclib_local/vectors/s"] = {9};
  for (const Sets& sets : {local, global_sets()}) {
    const FclibProblem from_i = read_fclib(image_of(sets));
    const FclibProblem from_p = read_fclib(image_of(with_rows_in_p(sets)));
    EXPECT_EQ(dense_of(from_p.problem), dense_of(from_i.problem));
    EXPECT_EQ(from_p.problem.q, from_i.problem.q);
    EXPECT_EQ(from_i.ambiguous_matrix + from_p.ambiguous_matrix, "");
    EXPECT_TRUE(
        solver::test::refuses([&] { return read_fclib(image_of(sets), TripletRows::p); }, "/i[0] is 1"));
  }
}

TEST(Fclib, ASquareMatrixIsAmbiguousUnlessItIsSymmetricOrTheOrderIsGiven) {
  Sets sets = global_sets();
  std::erase_if(sets, [](const auto& set) { return set.first.starts_with("fclib_global/G"); });
  const std::string conforming = image_of(with_rows_in_p(sets));
  EXPECT_EQ(read_fclib(conforming).ambiguous_matrix, "fclib_global/H");
  EXPECT_EQ(dense_of(read_fclib(conforming).problem),
            dense_of(read_fclib(conforming, TripletRows::i).problem));
  EXPECT_EQ(read_fclib(conforming, TripletRows::i).ambiguous_matrix, "");
  EXPECT_EQ(dense_of(read_fclib(conforming, TripletRows::p).problem), (std::vector<double>{1, 1, 1, 2}));

  sets = local_sets();
  EXPECT_EQ(read_fclib(image_of(sets)).ambiguous_matrix, "fclib_local/W");
  put_matrix(sets, "fclib_local/W", {2, 2, 2}, {{{0, 1}, {1, 0}, {0.3, 0.1 + 0.2}}});
  EXPECT_EQ(read_fclib(image_of(sets)).ambiguous_matrix, "");
  put_matrix(sets, "fclib_local/W", {2, 2, -2}, {{{0, 2, 3}, {0, 1, 1}, {4, 1, 3}}});
  EXPECT_EQ(read_fclib(image_of(sets)).ambiguous_matrix, "");
  EXPECT_EQ(dense_of(read_fclib(image_of(sets), TripletRows::i).problem), (std::vector<double>{4, 1, 0, 3}));
}

TEST(Fclib, RefusalsNameTheDataSet) {
  const auto refused = [](const std::string& path, const std::vector<double>& values,
                          std::string_view words) {
    Sets sets = local_sets();
    sets["fclib_local/" + path] = values;
    if (values.empty()) sets.erase("fclib_local/" + path);
    return solver::test::refuses([&] { return read_fclib(image_of(sets)); }, words);
  };
  EXPECT_TRUE(refused("vectors/q", {}, "fclib_local/vectors/q is missing"));
  EXPECT_TRUE(refused("vectors/q", {1, 2, 3}, "has 3 entries, and needs 2"));
  EXPECT_TRUE(refused("W/x", {1, NAN, 3}, "W/x[1] is not finite"));
  EXPECT_TRUE(refused("W/i", {0, 0, 2}, "W/i[2] is 2"));
  EXPECT_TRUE(refused("W/n", {3}, "is 2 by 3"));
  EXPECT_TRUE(refused("W/nz", {4}, "needs 4"));
  EXPECT_TRUE(
      solver::test::refuses([] { return read_fclib(image_of(local_sets()).substr(0, 900)); }, "cut off"));
  EXPECT_TRUE(solver::test::refuses([] { return read_fclib(image_of({{"other", {1}}})); }, "neither"));
}

}  // namespace
}  // namespace osculate::io
