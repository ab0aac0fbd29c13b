#pragma once

// Narrows down which of its candidates each value takes, where steps allow only some of them together.

#include <cstdint>
#include <utility>
#include <vector>

#include "ir/model.hpp"

namespace trueshape::batch {

class Choices {
 public:
  using Set = std::uint32_t;  // a bit for each candidate
  static constexpr std::size_t kMaxCandidates = 32;

  // In each row, one candidate for each of the values.
  struct Table {
    std::vector<ir::ValueId> values;
    std::vector<std::vector<std::uint8_t>> rows;
  };

  explicit Choices(std::size_t value_count) : open_(value_count, ~Set{0}), tables_of_(value_count) {}

  bool is_open(ir::ValueId value, std::size_t candidate) const { return (open_[value] >> candidate & 1) != 0; }

  // Each drops the candidates that are then in no row that is still possible. If that would leave some value with
  // none, it changes nothing and returns false.
  bool add(Table table);
  bool restrict(ir::ValueId value, Set candidates);
  bool choose(std::size_t table, std::size_t row);

 private:
  bool narrow(ir::ValueId value, Set candidates);
  bool revise(const Table& table);
  bool settle(bool is_possible);

  Store<ir::Value, Set> open_;
  Store<ir::Value, std::vector<std::size_t>> tables_of_;
  std::vector<Table> tables_;
  std::vector<std::pair<ir::ValueId, Set>> narrowed_;  // since the last settled state, with what was open before
};

}  // namespace trueshape::batch
