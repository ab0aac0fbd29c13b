#include "report/costs/peaks.hpp"

#include <algorithm>

#include "report/costs/example.hpp"
#include "trueshape/error.hpp"

namespace trueshape::report {
namespace {

// A step is held against this many of the candidates, the most useful ones, so that the time stays linear.
constexpr std::size_t kMaxRivals = 48;

// Each candidate has a sum of its own, so without a cap on its terms the memory would be quadratic.
constexpr std::size_t kMaxLiveTerms = 512;

// The candidates so far. Those that last beat another stand at the back.
class Frontier {
 public:
  Frontier(const sym::Facts& facts, std::span<const std::int64_t> sizes) : order_(facts), sizes_(sizes) {}

  void offer(std::uint32_t step, const sym::Tally& bytes) {
    const std::int64_t height = weight_of(bytes, sizes_);
    const auto rivals = entries_.end() - static_cast<std::ptrdiff_t>(std::min(entries_.size(), kMaxRivals));
    for (auto rival = entries_.end(); rival != rivals;) {
      --rival;
      if (rival->height < height || !order_.proves_at_least(rival->peak.bytes, bytes)) continue;
      std::rotate(rival, rival + 1, entries_.end());
      return;
    }
    const auto loses = [&](const Entry& rival) {
      return rival.height <= height && order_.proves_at_least(bytes, rival.peak.bytes);
    };
    entries_.erase(std::remove_if(rivals, entries_.end(), loses), entries_.end());
    entries_.push_back({{step, bytes}, height});
  }

  std::vector<Peak> highest_first() && {
    std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(-entry.height, entry.peak.step); });
    std::vector<Peak> peaks;
    peaks.reserve(entries_.size());
    for (Entry& entry : entries_) peaks.push_back(std::move(entry.peak));
    return peaks;
  }

 private:
  struct Entry {
    Peak peak;
    std::int64_t height;  // at the sizes, which spares most attempts at a proof
  };

  sym::TallyOrder order_;
  std::span<const std::int64_t> sizes_;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Peak> peaks_of(const Schedule& schedule, const sym::Facts& facts, std::span<const std::int64_t> sizes) {
  const std::size_t count = schedule.steps.size();
  std::vector<std::vector<sym::Dim>> made(count);
  std::vector<std::vector<sym::Dim>> freed(count);
  for (const Buffer& buffer : schedule.buffers) {
    made[buffer.first].push_back(buffer.bytes.dim);
    freed[buffer.last].push_back(buffer.bytes.dim);
  }
  Frontier frontier(facts, sizes);
  sym::Tally live;
  for (std::uint32_t step = 0; step < count; ++step) {
    for (const sym::Dim bytes : made[step]) live.add(bytes);
    if (live.parts().size() > kMaxLiveTerms) {
      throw UsageError("the formula of the memory would have more than " + std::to_string(kMaxLiveTerms) +
                       " terms, which is our limit; give some dims a size with --dim");
    }
    // After a step that frees nothing, the next holds at least as much.
    if (!freed[step].empty() || step + 1 == count) frontier.offer(step, live);
    for (const sym::Dim bytes : freed[step]) live.add(bytes, -1);
  }
  return std::move(frontier).highest_first();
}

std::optional<std::int64_t> highest_at(std::span<const Peak> peaks, std::span<const std::int64_t> sizes) {
  std::int64_t highest = 0;
  for (const Peak& peak : peaks) {
    const std::optional<std::int64_t> bytes = sym::evaluate(peak.bytes, sizes);
    if (!bytes) return std::nullopt;
    highest = std::max(highest, *bytes);
  }
  return highest;
}

}  // namespace trueshape::report
