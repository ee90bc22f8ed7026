#pragma once

#include <string>
#include <vector>

#include "calibrate/harness/subject.hpp"

namespace spry::calibrate {

/// Makes the folder if need be. Throws unless a record there could be written, and would be
/// trusted.
void prepare_record_folder(const std::string& folder, bool for_system);

/// Replaces the record at a stroke. It keeps its entries for other programs that are unchanged.
void save_record(const std::string& folder, const std::vector<Subject>& checked);

}  // namespace spry::calibrate
