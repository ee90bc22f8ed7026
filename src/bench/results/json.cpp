// The only file that includes nlohmann-json, which is slow to compile.
#include "bench/results/json.hpp"

#include <nlohmann/json.hpp>

#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

using Json = nlohmann::ordered_json;

Json encode(const Sample& sample) {
  Json json;
  for (const Measure& measure : measures) {
    const double value = sample.*measure.member;
    if (!measure.optional || value != 0) json[measure.name] = value;
  }
  return json;
}

Json encode(const Summary& summary) {
  return {{"count", summary.count},   {"min", summary.min},   {"max", summary.max},
          {"median", summary.median}, {"mean", summary.mean}, {"deviation", summary.deviation}};
}

Json encode(const Result& result) {
  Json json = {{"name", result.name}};
  if (!result.group.empty()) json["group"] = result.group;
  for (const auto& [name, value] : result.parameters) json["parameters"][name] = value;
  json["operations"] = result.operations;
  if (!result.samples.empty()) json["time_split"] = result.split_by_machine ? "machine" : "rusage";
  json["summary"] = encode(summarize(result.points()));
  json["samples"] = Json::array();
  for (const Sample& sample : result.samples) json["samples"].push_back(encode(sample));
  if (!result.values.empty()) json["values"] = result.values;
  return json;
}

Json encode(const Comparison& comparison) {
  return {{"name", comparison.name},         {"baseline", comparison.baseline},
          {"ratio", comparison.ratio.value}, {"low", comparison.ratio.low},
          {"high", comparison.ratio.high},   {"different", comparison.different}};
}

Json encode(const DerivedCost& cost) {
  return {{"name", cost.name},
          {"method", cost.method},
          {"seconds", cost.seconds.value},
          {"low", cost.seconds.low},
          {"high", cost.seconds.high}};
}

Json encode(const Machine& machine) {
  return {{"cpu", machine.cpu},       {"cpus", machine.cpus},
          {"memory", machine.memory}, {"architecture", machine.architecture},
          {"kernel", machine.kernel}, {"system", machine.system},
          {"libc", machine.libc}};
}

template <typename Item>
Json encode(const std::vector<Item>& items) {
  Json json = Json::array();
  for (const Item& item : items) json.push_back(encode(item));
  return json;
}

Result decode_result(const Json& json, const Measure& measure) {
  Result result{.name = json.at("name").get<std::string>()};
  const double operations = json.at("operations").get<double>();
  constexpr double most_operations = 1e18;
  if (operations < 1 || operations > most_operations || operations != std::floor(operations)) {
    fail("\"operations\" is not a positive whole number");
  }
  result.operations = static_cast<std::uint64_t>(operations);
  if (json.contains("values")) json.at("values").get_to(result.values);
  const Json& samples = json.at("samples");
  if (!samples.is_array()) fail("\"samples\" is not a list");
  for (const Json& sample : samples) {
    if (measure.optional && !sample.contains(measure.name)) continue;
    result.samples.emplace_back().*measure.member = sample.at(measure.name).get<double>();
  }
  return result;
}

bool is_from_hyperfine(const Json& json) {
  const auto results = json.find("results");
  return results != json.end() && results->is_array() && !results->empty() &&
         results->front().contains("command");
}

Result decode_hyperfine_result(const Json& json, const Measure& measure) {
  if (measure.member != &Sample::elapsed) {
    fail("hyperfine saves each run's elapsed time, and not its {}", measure.name);
  }
  return {.name = json.at("command").get<std::string>(),
          .values = json.at("times").get<std::vector<double>>()};
}

void check_format(const Json& json) {
  if (!json.contains("format")) {
    fail("no \"format\": these are not results of spry-bench or hyperfine");
  }
  const Json& format = json.at("format");
  if (!format.is_number()) {
    fail("\"format\" must be a number{}, but it is the {} {}",
         format.is_string() ? " without quotes" : "", format.type_name(), format.dump());
  }
  if (format != json_format) {
    fail("format {}, and this spry-bench reads format {}", format.dump(), json_format);
  }
}

Machine decode_machine(const Json& json) {
  return {.cpu = json.value("cpu", ""),
          .architecture = json.value("architecture", ""),
          .kernel = json.value("kernel", ""),
          .system = json.value("system", ""),
          .libc = json.value("libc", ""),
          .cpus = json.value("cpus", std::uint64_t{0})};
}

/// Copying a deeply nested value, as the parser does when an object grows, would recurse. The
/// parser's own callback could check this, but it makes reading a list of objects quadratic.
void refuse_deep_nesting(std::string_view text) {
  constexpr int deepest = 64;
  int depth = 0;
  bool in_string = false;
  for (const char* at = text.begin(); at < text.end(); ++at) {
    if (*at == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (*at == '\\' && at + 1 < text.end()) ++at;
    } else if (*at == '[' || *at == '{') {
      if (++depth > deepest) fail("nested over {} deep", deepest);
    } else if ((*at == ']' || *at == '}') && depth > 0) {
      --depth;
    }
  }
}

/// The library's messages start with a code in brackets, which tells a user nothing.
std::string reason_of(const std::exception& error) {
  std::string_view message = error.what();
  if (message.starts_with("[json")) message.remove_prefix(message.find(' ') + 1);
  return printable(message);
}

Json encode(const Report& report) {
  Json json = {{"format", json_format},
               {"version", SPRY_VERSION},
               {"command", report.command},
               {"date", report.date},
               {"machine", encode(report.machine)},
               {"confidence", report.confidence},
               {"complete", report.complete},
               {"results", encode(report.results)},
               {"comparisons", encode(report.comparisons)},
               {"derived", encode(report.derived)},
               {"notes", report.notes},
               {"warnings", report.warnings}};
  if (report.is_timed()) json["system_share"] = report.system_share();
  return json;
}

std::string text_of(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string to_json(const Report& report) { return text_of(encode(report)); }

std::string to_json_for_hyperfine(const Report& report) {
  Json json = encode(report);
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    const Result& result = report.results[i];
    const std::vector<double> times = result.points();
    const Summary summary = summarize(times);
    json["results"][i].update({{"command", result.name},
                               {"mean", summary.mean},
                               {"stddev", summary.count > 1 ? Json(summary.deviation) : Json()},
                               {"median", central_median(times)},
                               {"user", result.mean(&Sample::user)},
                               {"system", result.mean(&Sample::system)},
                               {"min", summary.min},
                               {"max", summary.max},
                               {"times", times},
                               {"exit_codes", result.statuses}});
  }
  return text_of(json);
}

Report from_json(std::string_view text, std::string_view file_name, const Measure& measure) {
  std::string place(file_name);
  try {
    refuse_deep_nesting(text);
    const Json json = Json::parse(text);
    const bool is_ours = json.contains("format") || !is_from_hyperfine(json);
    if (is_ours) check_format(json);
    if (!json.at("results").is_array()) fail("\"results\" is not a list");
    Report report{.command = json.value("command", "")};
    if (json.contains("machine")) report.machine = decode_machine(json.at("machine"));
    for (const Json& result : json.at("results")) {
      place = fmt::format("{}: result {}", file_name, report.results.size() + 1);
      report.results.push_back(
          (is_ours ? decode_result : decode_hyperfine_result)(result, measure));
    }
    return report;
  } catch (const std::exception& error) {
    fail("{}: {}", place, reason_of(error));
  }
}

}  // namespace spry::bench
