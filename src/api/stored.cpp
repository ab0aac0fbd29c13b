#include "api/stored.hpp"

#include "trueshape/error.hpp"
#include "wire/attributes.hpp"
#include "wire/constants.hpp"
#include "wire/tensors.hpp"

namespace trueshape {

struct Tensor::State {
  std::shared_ptr<const ir::Model> model;
  ir::ConstantId id;

  const ir::Constant& constant() const { return model->constants[id]; }

  template <class Element, class Read>
  std::optional<std::vector<Element>> elements(const Read& read) const {
    const std::optional<std::uint64_t> count = wire::element_count(model->dims(constant()));
    if (!count) return std::nullopt;
    std::vector<Element> result(*count);
    return read(*model, constant(), result) ? std::optional(std::move(result)) : std::nullopt;
  }
};

namespace {

// `path` is that of the model beside which any external data lies.
Tensor own_tensor(std::string proto, bool is_sparse, const std::string& path) {
  const auto bytes = std::make_shared<const std::string>(std::move(proto));
  auto holder = std::make_shared<ir::Model>();
  holder->source = bytes;
  holder->path = path;
  const wire::TensorHeader header =
      is_sparse ? wire::read_sparse_header(*bytes, holder->arena) : wire::read_tensor_header(*bytes);
  wire::check_tensor(header.constant, header.dims, header.constant.name);
  const ir::ConstantId constant = wire::add_constant(*holder, header);
  return api::shared_tensor(std::move(holder), constant);
}

template <class Item, class List>
std::vector<Item> copy_of(const List& list) {
  return std::vector<Item>(list.begin(), list.end());
}

}  // namespace

Tensor Tensor::parse(std::string proto) { return own_tensor(std::move(proto), false, {}); }

ElementType Tensor::element_type() const { return state_->constant().element; }

std::vector<std::int64_t> Tensor::shape() const {
  return copy_of<std::int64_t>(state_->model->dims(state_->constant()));
}

std::optional<std::vector<std::int64_t>> Tensor::integers() const {
  if (!is_integer(element_type()) && element_type() != ElementType::Bool) return std::nullopt;
  return state_->elements<std::int64_t>(wire::read_integers);
}

std::optional<std::vector<double>> Tensor::reals() const {
  return is_floating(element_type()) ? state_->elements<double>(wire::read_reals) : std::nullopt;
}

bool Tensor::is_sparse() const { return state_->constant().storage == ir::Constant::Storage::Sparse; }

std::string_view Tensor::proto() const { return state_->constant().bytes; }

Tensor api::shared_tensor(std::shared_ptr<const ir::Model> model, ir::ConstantId constant) {
  return Tensor(std::make_shared<const Tensor::State>(Tensor::State{std::move(model), constant}));
}

Tensor api::copied_tensor(const ir::Model& model, ir::ConstantId constant) {
  const ir::Constant& source = model.constants[constant];
  return own_tensor(std::string(source.bytes), source.storage == ir::Constant::Storage::Sparse, model.path);
}

Attribute::Value api::plain_value(const ir::Attribute& attribute) {
  switch (attribute.kind) {
    case ir::AttributeKind::Int:
      return attribute.integer;
    case ir::AttributeKind::Float:
      return attribute.real;
    case ir::AttributeKind::String:
      return std::string(attribute.text);
    case ir::AttributeKind::Ints:
      return copy_of<std::int64_t>(wire::read_ints(attribute));
    case ir::AttributeKind::Floats:
      return copy_of<float>(wire::read_floats(attribute));
    case ir::AttributeKind::Strings:
      return copy_of<std::string>(wire::read_strings(attribute));
    default:
      return {};
  }
}

}  // namespace trueshape
