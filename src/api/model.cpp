#include "trueshape/model.hpp"

#include "api/states.hpp"
#include "wire/reader.hpp"
#include "wire/save.hpp"

namespace trueshape {

Model Model::load(const std::string& path) { return Model(std::make_shared<State>(State{wire::load_model(path)})); }

Model Model::parse(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return view(*owner, owner);
}

Model Model::view(std::string_view bytes, std::shared_ptr<const void> owner) {
  auto state = std::make_shared<State>(State{wire::read_model(bytes)});
  state->model.source = std::move(owner);
  return Model(std::move(state));
}

std::size_t OutputModel::size() const { return state_->rope.size; }

void OutputModel::copy_to(char* destination) const { state_->rope.copy_to(destination); }

std::string OutputModel::bytes() const {
  std::string result(size(), '\0');
  copy_to(result.data());
  return result;
}

std::vector<std::string> OutputModel::save(const std::string& path, const Progress& progress) const {
  return wire::save_model(*state_->model, state_->rope, path, progress);
}

}  // namespace trueshape
