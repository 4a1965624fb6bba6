#include "io/formats/fclib.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <Eigen/SparseCholesky>

#include <algorithm>
#include <cmath>
#include <map>

namespace osculate::io {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Triplets = std::vector<Eigen::Triplet<double>>;

/// The limit on the numbers in one data set.
constexpr hssize_t most_numbers = 100'000'000;

/// Owns an HDF5 object, and closes it.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle(Handle&&) = delete;
  Handle& operator=(const Handle&) = delete;
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  [[nodiscard]] hid_t get() const { return id_; }

 private:
  hid_t id_;
};

hid_t open_image(std::string_view bytes) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  H5Lunregister(H5L_TYPE_EXTERNAL);  // A problem may not lead to other files.
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_core(access.get(), 1U << 16U, /*backing_store=*/false);
  H5Pset_file_image(access.get(), const_cast<char*>(bytes.data()), bytes.size());  // It copies them.
  // The library insists that no file has this name.
  return H5Fopen("/dev/null/image", H5F_ACC_RDONLY, access.get());
}

class File {
 public:
  explicit File(std::string_view bytes) : file_(open_image(bytes)) {
    if (file_.get() < 0) throw Error("the HDF5 file is damaged or cut off");
  }

  [[nodiscard]] bool has(const std::string& path) const {
    return H5Lexists(file_.get(), path.c_str(), H5P_DEFAULT) > 0;
  }

  /// The numbers of a data set. If `count` is given, there must be at least that many, and the rest are
  /// dropped.
  [[nodiscard]] std::vector<double> numbers(const std::string& path, std::size_t count = SIZE_MAX) const {
    const Handle set(H5Dopen2(file_.get(), path.c_str(), H5P_DEFAULT));
    if (set.get() < 0) throw Error(path + " is missing");
    const Handle layout(H5Dget_create_plist(set.get()));
    if (H5Pget_external_count(layout.get()) != 0 || H5Pget_layout(layout.get()) == H5D_VIRTUAL)
      throw Error(path + " is stored in another file");
    const hssize_t size = H5Sget_simple_extent_npoints(Handle(H5Dget_space(set.get())).get());
    if (size < 0 || size > most_numbers)
      throw Error(fmt::format("{} is beyond the limit of {} numbers", path, most_numbers));
    std::vector<double> values(static_cast<std::size_t>(size));
    if (size > 0 && H5Dread(set.get(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
      throw Error(path + " cannot be read as numbers");
    if (count != SIZE_MAX && values.size() < count)
      throw Error(fmt::format("{} has {} entries, and needs {}", path, size, count));
    values.resize(std::min(count, values.size()));
    const auto bad = std::ranges::find_if(values, [](double x) { return !std::isfinite(x); });
    if (bad != values.end()) throw Error(fmt::format("{}[{}] is not finite", path, bad - values.begin()));
    return values;
  }

  [[nodiscard]] std::vector<int> wholes(const std::string& path, std::size_t count, Eigen::Index least,
                                        Eigen::Index most) const {
    std::vector<int> values;
    for (const double x : numbers(path, count)) {
      if (x < static_cast<double>(least) || x > static_cast<double>(most) || x != std::floor(x))
        throw Error(fmt::format("{}[{}] is {}, not a whole number from {} to {}", path, values.size(), x,
                                least, most));
      values.push_back(static_cast<int>(x));
    }
    return values;
  }

  [[nodiscard]] Eigen::VectorXd vector(const std::string& path, Eigen::Index size) const {
    const std::vector<double> values = numbers(path);
    if (std::ssize(values) != size)
      throw Error(fmt::format("{} has {} entries, and needs {}", path, values.size(), size));
    return Eigen::Map<const Eigen::VectorXd>(values.data(), size);
  }

 private:
  Handle file_;
};

/// A file, and the order in which its triplets are read.
class MatrixFile : public File {
 public:
  /// One program wrote all of a file's matrices. So if one matrix fits its shape in only one order of
  /// indices, that order holds for all.
  MatrixFile(std::string_view bytes, std::optional<TripletRows> rows) : File(bytes) {
    if (rows) {
      rows_ = *rows;
      return;
    }
    bool fits_i = true;
    bool fits_p = true;
    for (const std::string& path : oblong_candidates()) {
      if (!has(path) || !has_triplets(path)) continue;
      const auto [m, n] = shape(path);
      const int count = storage(path);
      const std::vector<double> i = numbers(path + "/i", count);
      const std::vector<double> p = numbers(path + "/p", count);
      for (int k = 0; k < count; ++k) {
        fits_i = fits_i && i[k] < m && p[k] < n;
        fits_p = fits_p && p[k] < m && i[k] < n;
      }
    }
    rows_ = fits_p && !fits_i ? TripletRows::p : TripletRows::i;
    undecided_ = fits_i && fits_p;
  }

  [[nodiscard]] bool is_local() const { return has("fclib_local"); }
  [[nodiscard]] const std::string& ambiguous_matrix() const { return ambiguous_matrix_; }

  /// Reads a matrix and checks its shape. With `rows` of -1 it must be square. With `columns` of -1 it may
  /// have any number of columns.
  [[nodiscard]] Sparse matrix(const std::string& path, Eigen::Index rows = -1, Eigen::Index columns = -1) {
    const auto [m, n] = shape(path);
    if (rows < 0) rows = columns = m;
    if (m != rows || (columns >= 0 && n != columns))
      throw Error(
          fmt::format("{} is {} by {}, and should be {} by {}", path, m, n, rows, columns < 0 ? n : columns));
    Sparse result = assembled(path, rows_);
    // Most square matrices are symmetric but for rounding, and M is made so. Either order then serves.
    if (undecided_ && ambiguous_matrix_.empty() && path != "fclib_global/M" && has_triplets(path) &&
        (result - assembled(path, TripletRows::p)).norm() > 1e-14 * result.norm())
      ambiguous_matrix_ = path;
    return result;
  }

 private:
  static constexpr int compressed_columns = -1;
  static constexpr int compressed_rows = -2;

  /// The matrices that need not be square.
  [[nodiscard]] std::vector<std::string> oblong_candidates() const {
    if (is_local()) return {"fclib_local/V"};
    return {"fclib_global/H", "fclib_global/G"};
  }

  [[nodiscard]] std::pair<int, int> shape(const std::string& path) const {
    return {wholes(path + "/m", 1, 0, limits::rows)[0], wholes(path + "/n", 1, 0, limits::rows)[0]};
  }

  /// `compressed_columns`, `compressed_rows`, or else the number of triplets.
  [[nodiscard]] int storage(const std::string& path) const {
    return wholes(path + "/nz", 1, compressed_rows, most_numbers)[0];
  }

  [[nodiscard]] bool has_triplets(const std::string& path) const { return storage(path) >= 0; }

  [[nodiscard]] Sparse assembled(const std::string& path, TripletRows rows) const {
    const auto [m, n] = shape(path);
    const int nz = storage(path);
    const bool rows_in_p = nz == compressed_rows || (nz != compressed_columns && rows == TripletRows::p);
    std::vector<int> p;
    if (nz >= 0) {
      p = wholes(path + "/p", nz, 0, (rows_in_p ? m : n) - 1);
    } else {
      const std::vector<int> starts = wholes(path + "/p", (rows_in_p ? m : n) + 1, 0, most_numbers);
      if (starts[0] != 0 || !std::ranges::is_sorted(starts)) throw Error(path + "/p must rise from 0");
      for (int k = 0; k + 1 < std::ssize(starts); ++k) p.resize(starts[k + 1], k);
    }
    const std::vector<int> i = wholes(path + "/i", p.size(), 0, (rows_in_p ? n : m) - 1);
    const std::vector<double> values = numbers(path + "/x", p.size());
    Triplets entries;
    for (std::size_t k = 0; k < values.size(); ++k)
      entries.emplace_back(rows_in_p ? p[k] : i[k], rows_in_p ? i[k] : p[k], values[k]);
    Sparse result(m, n);
    result.setFromTriplets(entries.begin(), entries.end());
    return result;
  }

  TripletRows rows_ = TripletRows::i;
  bool undecided_ = false;
  std::string ambiguous_matrix_;
};

void add_block(const Sparse& block, Eigen::Index row, Eigen::Index column, solver::Problem& problem) {
  for (Eigen::Index k = 0; k < block.outerSize(); ++k) {
    for (Sparse::InnerIterator it(block, k); it; ++it)
      problem.W.push_back({static_cast<std::uint32_t>(row + it.row()),
                           static_cast<std::uint32_t>(column + it.col()), it.value()});
  }
}

void add_right_side(const Eigen::VectorXd& part, solver::Problem& problem) {
  problem.q.insert(problem.q.end(), part.begin(), part.end());
}

/// Reads FCLIB's local form: u = W r + V λ + q, and Vᵀ r + R λ + s = 0.
void read_local(MatrixFile& file, solver::Problem& problem) {
  const Sparse w = file.matrix("fclib_local/W");
  add_block(w, 0, 0, problem);
  add_right_side(file.vector("fclib_local/vectors/q", w.rows()), problem);
  if (!file.has("fclib_local/V")) return;
  const Sparse v = file.matrix("fclib_local/V", w.rows());
  add_block(v, 0, w.rows(), problem);
  add_block(v.transpose(), w.rows(), 0, problem);
  add_block(file.matrix("fclib_local/R", v.cols(), v.cols()), w.rows(), w.rows(), problem);
  add_right_side(file.vector("fclib_local/vectors/s", v.cols()), problem);
  problem.bilateral = static_cast<std::size_t>(v.cols());
}

/// L⁻¹ B for a unit lower triangle L, column by column. It visits only the entries that the result has.
Sparse solve_lower(const Sparse& l, const Sparse& b) {
  Triplets entries;
  std::map<Eigen::Index, double> column;
  for (Eigen::Index k = 0; k < b.cols(); ++k) {
    for (Sparse::InnerIterator it(b, k); it; ++it) column[it.row()] = it.value();
    for (const auto& [row, value] : column) {
      entries.emplace_back(row, k, value);
      for (Sparse::InnerIterator it(l, row); it; ++it) column[it.row()] -= it.value() * value;
    }
    column.clear();
    if (std::ssize(entries) > most_numbers)
      throw Error(fmt::format("the local form is beyond the limit of {} entries", most_numbers));
  }
  Sparse result(b.rows(), b.cols());
  result.setFromTriplets(entries.begin(), entries.end());
  return result;
}

/// Reads FCLIB's global form: M v = H r + G λ + f, u = Hᵀ v + w, and Gᵀ v + b = 0. Eliminating v gives the
/// Delassus operator [H G]ᵀ M⁻¹ [H G].
void read_global(MatrixFile& file, solver::Problem& problem) {
  const Sparse mass = file.matrix("fclib_global/M");
  Sparse h = file.matrix("fclib_global/H", mass.rows());
  add_right_side(file.vector("fclib_global/vectors/w", h.cols()), problem);
  if (file.has("fclib_global/G")) {
    const Sparse g = file.matrix("fclib_global/G", mass.rows());
    add_right_side(file.vector("fclib_global/vectors/b", g.cols()), problem);
    h.conservativeResize(h.rows(), h.cols() + g.cols());
    h.rightCols(g.cols()) = g;
    problem.bilateral = static_cast<std::size_t>(g.cols());
  }
  const Eigen::VectorXd f = file.vector("fclib_global/vectors/f", mass.rows());
  if (mass.rows() == 0) return;
  const Sparse mirrored = mass.transpose();
  const Eigen::SimplicialLDLT<Sparse> factors(0.5 * (mass + mirrored));
  if ((mass - mirrored).norm() > 1e-8 * mass.norm() || factors.info() != Eigen::Success ||
      !(factors.vectorD().minCoeff() > 0))
    throw Error("fclib_global/M is not symmetric and positive definite");
  const Sparse half = solve_lower(factors.matrixL().nestedExpression(), factors.permutationP() * h);
  add_block(half.transpose() * factors.vectorD().cwiseInverse().asDiagonal() * half, 0, 0, problem);
  Eigen::Map<Eigen::VectorXd>(problem.q.data(), h.cols()) += h.transpose() * factors.solve(f);
}

}  // namespace

FclibProblem read_fclib(std::string_view bytes, std::optional<TripletRows> rows) {
  MatrixFile file(bytes, rows);
  const bool local = file.is_local();
  if (!local && !file.has("fclib_global"))
    throw Error("the HDF5 file has neither fclib_local nor fclib_global");
  const std::string group = local ? "fclib_local" : "fclib_global";
  solver::Problem problem{.dimension = file.wholes(group + "/spacedim", 1, 2, 3)[0],
                          .mu = file.numbers(group + "/vectors/mu")};
  (local ? read_local : read_global)(file, problem);
  return {std::move(problem), file.ambiguous_matrix()};
}

}  // namespace osculate::io
