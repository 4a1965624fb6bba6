#pragma once

#include <osculate/batch_arrays.hpp>

#include <vector>

namespace osculate::cli {

/// Views of every member of these impacts, for `solve_batch` to write to.
inline ImpactArrays members_of(std::vector<Impact>& all) {
  return {{all, &Impact::status},     {all, &Impact::t_safe},      {all, &Impact::t},
          {all, &Impact::point},      {all, &Impact::normal},      {all, &Impact::depth},
          {all, &Impact::features},   {all, &Impact::before},      {all, &Impact::after},
          {all, &Impact::transition}, {all, &Impact::order},       {all, &Impact::sign},
          {all, &Impact::contacts},   {all, &Impact::depth_bound}, {all, &Impact::message}};
}

}  // namespace osculate::cli
