#include "batch/choices.hpp"

namespace trueshape::batch {

bool Choices::add(Table table) {
  for (const ir::ValueId value : table.values) tables_of_[value].push_back(tables_.size());
  tables_.push_back(std::move(table));
  if (settle(revise(tables_.back()))) return true;
  for (const ir::ValueId value : tables_.back().values) tables_of_[value].pop_back();
  tables_.pop_back();
  return false;
}

bool Choices::restrict(ir::ValueId value, Set candidates) { return settle(narrow(value, candidates)); }

bool Choices::choose(std::size_t table, std::size_t row) {
  bool is_possible = true;
  for (std::size_t column = 0; is_possible && column < tables_[table].values.size(); ++column) {
    is_possible = narrow(tables_[table].values[column], Set{1} << tables_[table].rows[row][column]);
  }
  return settle(is_possible);
}

bool Choices::narrow(ir::ValueId value, Set candidates) {
  Set& open = open_[value];
  if ((open & ~candidates) != 0) narrowed_.emplace_back(value, std::exchange(open, open & candidates));
  return open != 0;
}

bool Choices::revise(const Table& table) {
  std::vector<Set> supported(table.values.size());
  for (const std::vector<std::uint8_t>& row : table.rows) {
    bool is_possible = true;
    for (std::size_t column = 0; column < row.size(); ++column)
      is_possible &= is_open(table.values[column], row[column]);
    for (std::size_t column = 0; is_possible && column < row.size(); ++column)
      supported[column] |= Set{1} << row[column];
  }
  for (std::size_t column = 0; column < supported.size(); ++column) {
    if (!narrow(table.values[column], supported[column])) return false;
  }
  return true;
}

bool Choices::settle(bool is_possible) {
  // The list grows while it is read.
  for (std::size_t next = 0; is_possible && next < narrowed_.size(); ++next) {
    for (const std::size_t table : tables_of_[narrowed_[next].first])
      is_possible = is_possible && revise(tables_[table]);
  }
  for (std::size_t last = narrowed_.size(); !is_possible && last-- > 0;) {
    open_[narrowed_[last].first] = narrowed_[last].second;
  }
  narrowed_.clear();
  return is_possible;
}

}  // namespace trueshape::batch
