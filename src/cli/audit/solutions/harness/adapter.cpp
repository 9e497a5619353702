// Gives a LeetCode 794 solution its usual headers, and calls it in the class NOUGHTS_CLASS or alone.

// LeetCode has all of GCC's library. The list is for other libraries.
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cerrno>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <ranges>
#include <regex>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

using namespace std;

#define main noughts_unused_main
#include "solution.cpp"
#undef main

// In a template only the branch that is taken must compile.
template <class NoughtsSolution> static bool noughts_call(auto &noughts_board) {
    if constexpr (requires { sizeof(NoughtsSolution); })
        return NoughtsSolution().validTicTacToe(noughts_board);
    else
        return validTicTacToe(noughts_board);
}

const char *noughts_ask(char **noughts_rows, void *) {
    static std::string noughts_reply;
    std::vector<std::string> noughts_board(noughts_rows, noughts_rows + NOUGHTS_ROWS);
    try {
        return noughts_call<class NOUGHTS_CLASS>(noughts_board) ? "true" : "false";
    } catch (const std::bad_alloc &) {
        // The driver sees from errno why.
        errno = ENOMEM;
        std::abort();
    } catch (const std::exception &noughts_error) {
        noughts_reply = std::string("raised ") + noughts_error.what();
        noughts_reply.resize(std::strcspn(noughts_reply.c_str(), "\n"));
        return noughts_reply.c_str();
    }
}
