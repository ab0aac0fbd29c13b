#pragma once

// The rules, by domain, operator and first opset. A rule holds until a later one replaces it.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "infer/signature.hpp"

namespace trueshape::infer {

class Context;

struct Rule {
  std::string_view name;
  int since = 1;
  Signature signature;
  void (*infer)(Context&) = nullptr;
  std::uint32_t pasts = 0;  // a bit for each input that is a cache, which may be empty along its last axis but one
  const std::function<void(Context&)>* custom = nullptr;  // what `infer` calls, for a rule made at run time
};

class Registry {
 public:
  // The rules of `base`, which must outlive this, hold for every operator that gets none here.
  explicit Registry(const Registry* base = nullptr);
  Registry(Registry&&) noexcept;
  Registry& operator=(Registry&&) noexcept;
  ~Registry();

  // The domain and the rules must outlive the registry. Of two rules with one first opset, the later counts.
  void add(std::string_view domain, std::span<const Rule> rules);

  // A rule that takes any inputs and outputs.
  void add_custom(std::string_view domain, std::string_view name, int since, std::function<void(Context&)> infer);

  // The newest opset of a domain that the rules were written for; a model from a newer one gets a warning.
  void set_newest_opset(std::string_view domain, int opset);
  int newest_opset(std::string_view domain) const;  // 0 where none was set

  const Rule* find(std::string_view domain, std::string_view name, std::int64_t opset) const;

  struct Entry {
    std::string_view domain;
    const Rule* rule;
  };

  // Sorted by domain, name and first opset; without those of the base.
  std::vector<Entry> entries() const;

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace trueshape::infer
