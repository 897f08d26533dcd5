#include "base/escape.h"
#include "base/symbol.h"
#include "unit/unit.h"

static void a_stem_is_the_qualified_name_alone(void **state)
{
	static const char *const cases[][2] = {
		{ "std::vector<std::pair<int, int>>::push_back",
		  "std::vector::push_back" },
		{ "void std::vector<int, std::allocator<int> "
		  ">::put<int>(int&&) const",
		  "std::vector::put" },
		{ "std::__cxx11::basic_string<char>::size() const &",
		  "std::basic_string::size" },
		{ "ns::name[abi:cxx11](int) [clone .isra.0]", "ns::name" },
		{ "(anonymous namespace)::f(int)", "(anonymous namespace)::f" },
		{ "unsigned int (anonymous namespace)::f<2>()",
		  "(anonymous namespace)::f" },
		{ "bool std::operator< <char>(A<char>, A<char>)",
		  "std::operator<" },
		{ "std::operator<<<std::char_traits<char>>",
		  "std::operator<<" },
		{ "P<int>::operator->", "P::operator->" },
		{ "F<int>::operator()(int) const", "F::operator()" },
		{ "A::operator unsigned int() const",
		  "A::operator unsigned int" },
		{ "If<(1 > 2), 1 < 2, int (*)(X<int>)>::type", "If::type" },
		{ "decltype (a->b) f<int>(int)", "f" },
		{ "main::{lambda(int)#1}::operator()(int) const",
		  "main::{lambda(int)#1}::operator()" },
		{ "<a::B<T> as core::fmt::Debug>::fmt",
		  "<a::B<T> as core::fmt::Debug>::fmt" },
		{ "core::ptr::drop_in_place::<a::B>",
		  "core::ptr::drop_in_place" },
		{ "open<never", "open" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct buffer stem = { 0 };

		add_symbol_stem(&stem, cases[i][0]);
		assert_string_equal(buffer_text(&stem), cases[i][1]);
		buffer_release(&stem);
	}
}

static void a_name_loses_its_innermost_arguments_first(void **state)
{
	static const char name[] = "std::map<std::pair<int, long>, "
				   "std::set<std::string>>::emplace";
	static const char *const shorter[] = {
		"std::map<std::pair<...>, std::set<...>>::emplace",
		"std::map<std::pair<int, ...>, ...>::emplace",
		"std::map<std::pair<...>, ...>::emplace",
		"std::map<...>::emplace",
		"std:...::emplace",
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(shorter); i++) {
		struct buffer text = { 0 };

		add_fitted(&text, name, escaped_width(shorter[i]));
		assert_string_equal(buffer_text(&text), shorter[i]);
		buffer_release(&text);
	}
}

static void any_text_has_a_stem_and_can_be_fitted(void **state)
{
	static const char *const pieces[] = {
		"<",  ">", "(", ")", "[", "]",        "{",      "}",
		"::", " ", ",", "-", "a", "operator", " const", "__1::",
	};
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 20000; round++) {
		struct buffer name = { 0 }, stem = { 0 }, fitted = { 0 };
		int columns = 1 + (int)random_below(&seed, 20);

		for (uint64_t left = 1 + random_below(&seed, 14); left > 0;
		     left--)
			buffer_add_text(
				&name,
				pieces[random_below(&seed, COUNT_OF(pieces))]);
		add_symbol_stem(&stem, name.data);
		assert_in_range(stem.size, 1, name.size);
		add_fitted(&fitted, name.data, columns);
		assert_in_range(fitted.size, 1, columns);
		buffer_release(&name);
		buffer_release(&stem);
		buffer_release(&fitted);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stem_is_the_qualified_name_alone),
		cmocka_unit_test(a_name_loses_its_innermost_arguments_first),
		cmocka_unit_test(any_text_has_a_stem_and_can_be_fitted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
