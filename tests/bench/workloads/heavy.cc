// A compile of a few seconds, for the benchmark: templates, then optimisation.
#include <regex>

bool matches(const std::string &text, const std::string &pattern)
{
	return std::regex_search(text, std::regex(pattern));
}
