// Thrust's algorithms that move items, on a table of three columns. A zip iterator's reference is a
// proxy, so an algorithm that keeps one where it means to keep a value loses rows.

#include <thrust/copy.h>
#include <thrust/gather.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/set_operations.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <thrust/swap.h>
#include <thrust/tuple.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "device/thrust/policy.h"
#include "support/sorted.h"

using namespace thrust_test;

using Key = std::int16_t;

// A key, the row's first position, and a position in a random permutation.
using Row = thrust::tuple<Key, std::int64_t, int>;

template <class Compare>
struct ByKey {
  template <class A, class B>
  HOST_DEVICE bool operator()(const A& a, const B& b) const {
    return Compare{}(thrust::get<0>(a), thrust::get<0>(b));
  }
};

struct IsOdd {
  HOST_DEVICE bool operator()(Key key) const { return key % 2 != 0; }
  template <class Tuple>
  HOST_DEVICE bool operator()(const Tuple& row) const {
    return (*this)(thrust::get<0>(row));
  }
};

// Thrust gets a Table and the standard library gets Rows, so that both calls read alike.
struct Table {
  Key* keys;
  std::int64_t* origins;
  int* map;
  int split;
  int size;

  [[nodiscard]] auto begin() const { return thrust::make_zip_iterator(keys, origins, map); }
  [[nodiscard]] auto middle() const { return begin() + split; }
  [[nodiscard]] auto end() const { return begin() + size; }
  [[nodiscard]] auto values() const { return thrust::make_zip_iterator(origins, map); }
};

struct Rows : std::vector<Row> {
  int split = 0;
  auto middle() { return begin() + split; }
};

enum class Form : std::uint8_t {
  copying,        // From `in` to `out`.
  in_place,       // `out` starts as a copy of `in`.
  sorted_halves,  // As copying, and `in` is sorted before and after its middle.
};

Rows make_rows(Trial& trial, Form form) {
  const SortedHalves<Key> halves(trial);
  const auto keys = form == Form::sorted_halves ? halves.both : values_in_runs<Key>(trial);
  auto map = indices(trial.count);
  for (int i = 1; i < trial.count; ++i) std::swap(map[i], map[trial.random_below(i + 1)]);
  Rows rows;
  rows.split = halves.split;
  for (int i = 0; i < trial.count; ++i) rows.emplace_back(keys[i], i, map[i]);
  return rows;
}

template <int Column>
auto column(const Rows& rows) {
  std::vector<typename thrust::tuple_element<Column, Row>::type> values;
  for (const Row& row : rows) values.push_back(thrust::get<Column>(row));
  return values;
}

Table table_of(Trial& trial, const Rows& rows) {
  return {trial.in_place(column<0>(rows)), trial.in_place(column<1>(rows)),
          trial.in_place(column<2>(rows)), rows.split, trial.count};
}

Rows rows_of(const Trial& trial, const Table& table, int count) {
  const auto keys = trial.after(table.keys);
  const auto origins = trial.after(table.origins);
  const auto map = trial.after(table.map);
  Rows rows;
  for (int i = 0; i < count; ++i) rows.emplace_back(keys.at(i), origins.at(i), map.at(i));
  return rows;
}

// Each returns how many rows of `out` are the result.
using Call = std::function<int(const Trial&, const Table& in, const Table& out)>;
using Reference = std::function<int(Rows& in, Rows& out)>;

// `canonical` puts a result that may come in several orders into one of them.
Check moves(Form form, const Call& call, const Reference& reference,
            void (*canonical)(Rows&) = nullptr) {
  return [=](Trial& trial) {
    Rows rows = make_rows(trial, form);
    Rows expected = rows;
    if (form != Form::in_place) std::fill(expected.begin(), expected.end(), Row(-7, -7, -7));
    const Table in = table_of(trial, rows);
    const Table out = table_of(trial, expected);
    const int count = call(trial, in, out);
    expected.resize(reference(rows, expected));
    expect_number("the count", count, expected.size());
    Rows actual = rows_of(trial, out, count);
    if (canonical != nullptr) {
      canonical(actual);
      canonical(expected);
    }
    expect_same("keys", column<0>(actual), column<0>(expected));
    expect_same("the second column", column<1>(actual), column<1>(expected));
    expect_same("the third column", column<2>(actual), column<2>(expected));
    expect_same("the input", column<1>(rows_of(trial, in, trial.count)), column<1>(rows));
  };
}

// Leaves the pattern of the keys' parities or values as it is, and sorts the rows within each run.
template <class IsSameRun>
void sort_within_runs(Rows& rows) {
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last =
        std::find_if(first, rows.end(), [&](const Row& row) { return !IsSameRun{}(*first, row); });
    std::sort(std::exchange(first, last), last);
  }
}

struct SameParity {
  bool operator()(const Row& a, const Row& b) const { return IsOdd{}(a) == IsOdd{}(b); }
};

void sort_all(Rows& rows) { std::sort(rows.begin(), rows.end()); }

// Each takes an expression in `in` and `out` whose value is the count.
#define THRUST(...)                                                                   \
  [](const Trial& trial, [[maybe_unused]] const Table& in, const Table& out) -> int { \
    return __VA_ARGS__;                                                               \
  }
#define STD(...) []([[maybe_unused]] Rows& in, Rows& out) -> int { return __VA_ARGS__; }
// For a function that both libraries have, and that returns the end of its result, or not.
#define TO_END(name, ...)                                         \
  THRUST(thrust::name(policy(trial), __VA_ARGS__) - out.begin()), \
      STD(std::name(__VA_ARGS__) - out.begin())
#define WHOLE(name, ...)                                      \
  THRUST(thrust::name(policy(trial), __VA_ARGS__), out.size), \
      STD(std::name(__VA_ARGS__), out.size())

#define ALL(table) (table).begin(), (table).end()
#define KEYS(table) (table).keys, (table).keys + (table).size
#define MAP in.map, in.map + in.size
#define BOTH_ENDS out.begin(), thrust::make_reverse_iterator(out.end())
#define HALVES in.begin(), in.middle(), in.middle(), in.end()
#define KEY_HALVES in.keys, in.keys + in.split, in.keys + in.split, in.keys + in.size
#define VALUE_HALVES in.values(), in.values() + in.split

#if THRUST_VERSION >= 300000
namespace standard = cuda::std;
#else
namespace standard = thrust;
#endif

constexpr ByKey<Less> by_key;
constexpr ByKey<Equal> same_key;

// For a call that swaps rows, which the CPU back end got wrong before CCCL 3.6.
Check that_swaps(const Check& check) {
  return is_cpu_back_end && THRUST_VERSION < 300600 ? avoiding_known_defect(57) : check;
}

class ZipCases {
 public:
  void add(const std::string& name, const Check& check) {
    all_.add_case(name, at_each_alignment({0, 1, 5, 1000, 20011}), check);
  }

  int run(int argc, char** argv) { return all_.run(argc, argv); }

 private:
  Trials all_{"Checks that Thrust's algorithms move whole rows through zip iterators."};
};

int gather_rows(Rows& in, Rows& out) {
  for (std::size_t i = 0; i < in.size(); ++i) out[i] = in[thrust::get<2>(in[i])];
  return out.size();
}

int scatter_rows(Rows& in, Rows& out) {
  for (const Row& row : in) out[thrust::get<2>(row)] = row;
  return out.size();
}

// Only the rows with odd keys move.
int gather_odd_rows(Rows& in, Rows& out) {
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (IsOdd{}(in[i])) out[i] = in[thrust::get<2>(in[i])];
  }
  return out.size();
}

int scatter_odd_rows(Rows& in, Rows& out) {
  for (const Row& row : in) {
    if (IsOdd{}(row)) out[thrust::get<2>(row)] = row;
  }
  return out.size();
}

void add_permutations(ZipCases& all) {
  const auto add = [&](const char* name, const Call& call, const Reference& reference) {
    all.add(name, moves(Form::copying, call, reference));
  };
  add("gather", THRUST(thrust::gather(policy(trial), MAP, in.begin(), out.begin()), out.size),
      gather_rows);
  add("gather_if",
      THRUST(thrust::gather_if(policy(trial), MAP, in.keys, in.begin(), out.begin(), IsOdd{}),
             out.size),
      gather_odd_rows);
  add("scatter", THRUST(thrust::scatter(policy(trial), ALL(in), in.map, out.begin()), out.size),
      scatter_rows);
  add("scatter_if",
      THRUST(thrust::scatter_if(policy(trial), ALL(in), in.map, in.keys, out.begin(), IsOdd{}),
             out.size),
      scatter_odd_rows);
  using Engine = thrust::default_random_engine;
  all.add("shuffle", moves(Form::in_place,
                           THRUST(thrust::shuffle(policy(trial), ALL(out), Engine()), out.size),
                           STD(out.size()), sort_all));
  all.add(
      "shuffle_copy",
      moves(Form::copying,
            THRUST(thrust::shuffle_copy(policy(trial), ALL(in), out.begin(), Engine()), out.size),
            STD(out = in, out.size()), sort_all));
}

void add_copies(ZipCases& all) {
  const auto copying = Form::copying;
  all.add("copy", moves(copying, TO_END(copy, ALL(in), out.begin())));
  all.add("copy_if", moves(copying, TO_END(copy_if, ALL(in), out.begin(), IsOdd{})));
  all.add("remove_copy_if", moves(copying, TO_END(remove_copy_if, ALL(in), out.begin(), IsOdd{})));
  all.add("unique_copy", moves(copying, TO_END(unique_copy, ALL(in), out.begin(), same_key)));
  all.add("reverse_copy", moves(copying, TO_END(reverse_copy, ALL(in), out.begin())));
  all.add("swap_ranges", that_swaps(moves(copying, TO_END(swap_ranges, ALL(in), out.begin()))));
  all.add("unique_by_key_copy",
          moves(copying,
                THRUST(thrust::unique_by_key_copy(policy(trial), KEYS(in), in.values(), out.keys,
                                                  out.values())
                           .first -
                       out.keys),
                STD(std::unique_copy(ALL(in), out.begin(), same_key) - out.begin())));
  // The rows that are not chosen go to the end of `out`, backwards.
  const Reference both_parts =
      STD(std::partition_copy(ALL(in), out.begin(), out.rbegin(), IsOdd{}), out.size());
  all.add(
      "partition_copy",
      moves(copying,
            THRUST(thrust::partition_copy(policy(trial), ALL(in), BOTH_ENDS, IsOdd{}), out.size),
            both_parts, sort_within_runs<SameParity>));
  all.add("stable_partition_copy",
          moves(copying,
                THRUST(thrust::stable_partition_copy(policy(trial), ALL(in), BOTH_ENDS, IsOdd{}),
                       out.size),
                both_parts));
}

void add_in_place(ZipCases& all) {
  const auto in_place = Form::in_place;
  all.add("remove_if", moves(in_place, TO_END(remove_if, ALL(out), IsOdd{})));
  all.add("unique", moves(in_place, TO_END(unique, ALL(out), same_key)));
  all.add(
      "unique_by_key",
      moves(in_place,
            THRUST(thrust::unique_by_key(policy(trial), KEYS(out), out.values()).first - out.keys),
            STD(std::unique(ALL(out), same_key) - out.begin())));
  all.add("partition",
          moves(in_place, WHOLE(partition, ALL(out), IsOdd{}), sort_within_runs<SameParity>));
  all.add("stable_partition", moves(in_place, WHOLE(stable_partition, ALL(out), IsOdd{})));
  all.add("reverse", that_swaps(moves(in_place, WHOLE(reverse, ALL(out)))));
}

template <class Compare>
Check sort_by_key() {
  return moves(Form::in_place,
               THRUST(thrust::stable_sort_by_key(policy(trial), KEYS(out), out.values(), Compare{}),
                      out.size),
               STD(std::stable_sort(ALL(out), ByKey<Compare>{}), out.size()));
}

void add_sorts(ZipCases& all) {
  all.add("sort",
          moves(Form::in_place, WHOLE(sort, ALL(out), by_key), sort_within_runs<ByKey<Equal>>));
  all.add("stable_sort", moves(Form::in_place, WHOLE(stable_sort, ALL(out), by_key)));
  all.add("sort_by_key/greater",
          that_swaps(moves(Form::in_place,
                           THRUST(thrust::sort_by_key(policy(trial), KEYS(out), out.values(),
                                                      standard::greater<Key>{}),
                                  out.size),
                           STD(std::sort(ALL(out), ByKey<Greater>{}), out.size()),
                           sort_within_runs<ByKey<Equal>>)));
  // These two comparators choose a radix sort, and any other a merge sort.
  all.add("stable_sort_by_key/less", sort_by_key<standard::less<Key>>());
  all.add("stable_sort_by_key/greater", that_swaps(sort_by_key<standard::greater<Key>>()));
  all.add("stable_sort_by_key/comparator", sort_by_key<Greater>());
}

// A set operation or a merge, on whole rows and by key. The values of its by-key form follow.
#define ADD_ON_HALVES(name, ...)                                                                   \
  all.add(#name, moves(Form::sorted_halves, TO_END(name, HALVES, out.begin(), by_key)));           \
  all.add(#name "_by_key", moves(Form::sorted_halves,                                              \
                                 THRUST(thrust::name##_by_key(policy(trial), KEY_HALVES,           \
                                                              __VA_ARGS__, out.keys, out.values()) \
                                            .first -                                               \
                                        out.keys),                                                 \
                                 STD(std::name(HALVES, out.begin(), by_key) - out.begin())))

int main(int argc, char** argv) {
  ZipCases all;
  add_copies(all);
  add_permutations(all);
  add_in_place(all);
  add_sorts(all);
  ADD_ON_HALVES(merge, VALUE_HALVES);
  ADD_ON_HALVES(set_union, VALUE_HALVES);
  ADD_ON_HALVES(set_intersection, in.values());
  ADD_ON_HALVES(set_difference, VALUE_HALVES);
  ADD_ON_HALVES(set_symmetric_difference, VALUE_HALVES);
  return all.run(argc, argv);
}
