// Compiles fmt's implementation once. Distributions ship it only as a shared library, and using it as headers alone
// would compile it into every file.

#include <fmt/format-inl.h>

#include <locale>

template std::locale fmt::detail::locale_ref::get<std::locale>() const;
template char fmt::detail::decimal_point_impl<char>(locale_ref);
template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(locale_ref);
template fmt::detail::dragonbox::decimal_fp<float> fmt::detail::dragonbox::to_decimal(float) noexcept;
template fmt::detail::dragonbox::decimal_fp<double> fmt::detail::dragonbox::to_decimal(double) noexcept;
template class fmt::detail::buffer<char>;
#if FMT_VERSION >= 100000
template fmt::detail::locale_ref::locale_ref(const std::locale&);
#endif
#if FMT_VERSION >= 100000 && FMT_VERSION < 110100
template void fmt::detail::vformat_to<char>(buffer<char>&, string_view, format_args, locale_ref);
#endif
