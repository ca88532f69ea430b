// Splits the text of a table into rows of fields, whichever separator it was saved with.
#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mlpsweep::spec {

// In the order tried. A comma comes late, for beside another separator it is a decimal mark.
inline constexpr std::string_view kSeparators = ";|\t, ";

// Whether a line has nothing but what numbers, separators and quotes are made of.
bool holds_only_numbers(std::string_view line);

struct CsvRow {
  std::size_t line = 0;
  std::size_t first_column = 0;     // of the first field that is not empty
  std::vector<std::string> fields;  // from that one to the last that is not empty
};

class CsvRows {
 public:
  // `text` must outlive the reader. Errors are InputError, naming `source` and the line.
  CsvRows(std::string_view text, std::string source);
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows();

  [[nodiscard]] char separator() const { return separator_; }
  // The next row that is neither empty nor a comment. False at the end.
  bool next(CsvRow& row);
  // A short cut past `next`, for a next line that is `columns` finite numbers with one separator
  // between each and nothing else: appends them to `values`. Otherwise it takes nothing.
  bool next_if_plain(std::size_t columns, bool may_have_points, std::vector<double>& values);
  // The lines still to come that hold a digit, counted quickly, up to `enough`.
  [[nodiscard]] std::size_t count_lines_left(std::size_t enough) const;

  [[noreturn]] void fail(std::size_t line, const std::string& cause) const;

 private:
  static void take_field(void* bytes, std::size_t size, void* reader) noexcept;
  static void end_row(int terminator, void* reader) noexcept;
  void feed(std::string_view bytes);

  std::string_view rest_;
  std::string source_;
  char separator_;
  csv_parser parser_{};
  std::size_t line_ = 0;
  CsvRow* row_ = nullptr;
  std::size_t empty_fields_ = 0;  // since the last one that was not
  bool row_ended_ = true;
};

}  // namespace mlpsweep::spec
