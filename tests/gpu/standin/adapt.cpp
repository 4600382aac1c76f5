#include "standin/adapt.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "standin/state.h"

namespace strew::standin {
namespace {

// A misaligned access is reported, and moved down so that the CPU does not trap on it first.
constexpr const char* kPrelude = R"(
static size_t slip(size_t address, size_t bytes, __global int* misaligned) {
  const size_t excess = address % (bytes < 16 ? bytes : 16);
  if (excess != 0) *misaligned = 1;
  return excess;
}
#define halide_count_leading_zeros clz
#define ALIGNED(p, bytes) ((p) - slip((size_t)(p), bytes, misaligned) / sizeof *(p))
)";

std::vector<Parameter> parse_parameters(const std::string& list) {
  static const std::regex pattern(R"(const (\w+) (\w+)|(\w+) \*(\w+))");
  static const std::map<std::string, size_t> sizes{{"char", 1}, {"short", 2}, {"int", 4},
                                                   {"long", 8}, {"float", 4}, {"double", 8}};
  std::vector<Parameter> parameters;
  for (std::sregex_iterator match(list.begin(), list.end(), pattern), end; match != end; ++match) {
    const bool is_pointer = (*match)[3].matched;
    const std::string type = (*match)[is_pointer ? 3 : 1];
    const auto size = sizes.find(type.substr(type.starts_with('u') ? 1 : 0));
    require(size != sizes.end(), "a parameter has the unknown type " + type, cuda::kInvalidImage);
    parameters.push_back({(*match)[is_pointer ? 4 : 2], type, size->second, is_pointer});
  }
  return parameters;
}

// Halide writes a vector access as a vload or vstore, or through a cast of the pointer.
std::string check_alignment(const std::string& body, const std::vector<Parameter>& parameters) {
  std::string names;
  for (const Parameter& parameter : parameters) {
    if (parameter.is_pointer) names += (names.empty() ? "" : "|") + parameter.name;
  }
  const std::regex call(R"((v(?:load|store)(\d+)\(.*, )(\(\w+ (\w+)\*\)(?:)" + names + R"() \+ .*)\);)");
  const std::regex cast(R"(\(\((\w+) ([a-z]+\d+) \*\)()" + names + R"()\))");
  std::istringstream lines(body);
  std::string checked;
  for (std::string line; std::getline(lines, line); checked += line + '\n') {
    if (line.find("*)") == std::string::npos) continue;
    line = std::regex_replace(line, call, "$1ALIGNED($3, $2 * sizeof($4)));");
    line = std::regex_replace(line, cast, "(($1 loose_$2*)ALIGNED($3, sizeof($2)))");
  }
  return checked;
}

// Halide's compare-and-swap loop reads its cell twice with plain loads, which Oclgrind calls a race. Here it
// makes one atomic read, and so computes from the value that it compares, as the CUDA form does.
std::string read_cells_atomically(std::string body) {
  static const std::regex first_read(R"(old_val(\.f)? = (.*);)");
  static const std::regex swap(R"(atomic_cmpxchg\((.*), (old_val(?:\.i)?), )");
  for (size_t start = 0; (start = body.find(" do {", start)) != std::string::npos; ++start) {
    const size_t size = body.find('\n', body.find("} while(", start)) - start;
    std::string loop = body.substr(start, size);
    std::smatch read, swapped;
    require(std::regex_search(loop, read, first_read) && std::regex_search(loop, swapped, swap),
            "a loop is not a compare-and-swap", cuda::kInvalidImage);
    const std::string cell = " " + read.str(2), old_value = " old_val" + read.str(1);
    loop.replace(read.position(), read.length(),
                 swapped.str(2) + " = atom_cmpxchg(" + swapped.str(1) + ", 0, 0);");
    loop = std::regex_replace(loop, std::regex("atomic_cmpxchg"), "atom_cmpxchg");
    for (size_t at = 0; (at = loop.find(cell, at)) != std::string::npos;)
      loop.replace(at, cell.size(), old_value);
    body.replace(start, size, loop);
  }
  return body;
}

// A CPU would want a vector aligned to its whole size, where a GPU needs 16 bytes at most.
std::string loose_types(const std::string& body) {
  static const std::regex use(R"(loose_(\w+))");
  const std::set<std::string> types(std::sregex_token_iterator(body.begin(), body.end(), use, 1), {});
  std::ostringstream declared;
  for (const std::string& type : types)
    declared << "typedef " << type << " __attribute__((aligned(1))) loose_" << type << ";\n";
  return declared.str();
}

std::string entry_point(const std::string& kernel, const std::vector<Parameter>& parameters) {
  std::ostringstream declared, passed;
  for (const auto& [name, type, bytes, is_pointer] : parameters) {
    if (is_pointer) {
      declared << "__global char* " << name << ", long " << name << "_offset, ";
      passed << "(__global " << type << "*)(" << name << " + " << name << "_offset), ";
    } else {
      declared << type << ' ' << name << ", ";
      passed << name << ", ";
    }
  }
  return std::string("__kernel void ") + kAdaptedKernel + "(__global int* misaligned, " + declared.str() +
         "__local int16* shared) {\n  " + kernel + "(misaligned, " + passed.str() + "shared);\n}\n";
}

}  // namespace

Adapted adapt(const std::string& source, const std::string& kernel) {
  const std::string head = "__kernel void " + kernel + "(";
  const size_t start = source.find(head);
  require(start != std::string::npos, "the module has no kernel " + kernel, cuda::kNotFound);
  const size_t list = start + head.size();
  const size_t body = source.find(')', list);
  // Oclgrind cannot run what an inlined `restrict` leaves behind.
  const std::string declared =
      std::regex_replace(source.substr(list, body - list), std::regex("restrict "), "");
  const std::vector<Parameter> parameters = parse_parameters(declared);
  const std::string checked = check_alignment(read_cells_atomically(source.substr(body)), parameters);
  return {source.substr(0, start) + kPrelude + loose_types(checked) + "static void " + kernel +
              "(__global int* misaligned, " + declared + checked + entry_point(kernel, parameters),
          parameters};
}

}  // namespace strew::standin
