#pragma once

#include <cstdint>
#include <vector>

// The steps of `find_changes`, in their order.
namespace spry::utilities::diff {

/// One file, without most of what both start and end with.
struct Side {
  std::vector<int> kinds;             // A small number for each line, the same for equal ones.
  std::vector<std::uint8_t> changed;  // For each line, and a 0 after the last.
};

/// Marks the lines that the other file lacks, and common lines that lie deep among such lines.
void mark_unmatched(Side& side, const Side& other);

/// Marks the fewest further lines that leave both files the same.
void mark_shortest_edit(Side& before, Side& after);

/// Where equal lines let a run of changes lie in several places, joins it to its neighbours, and
/// puts it at the last place that faces a change in the other file, or else at the very last.
void slide_changes(Side& side, const Side& other);

}  // namespace spry::utilities::diff
