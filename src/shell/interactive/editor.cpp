#include "shell/interactive/editor.hpp"

#ifdef SPRY_HAVE_LIBEDIT

#include <fcntl.h>
#include <histedit.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <cwchar>

#include "shell/interactive/bindings.hpp"
#include "shell/interactive/completion.hpp"
#include "shell/interactive/keys.hpp"
#include "shell/interactive/last_word.hpp"
#include "shell/interactive/screen.hpp"

namespace spry::interactive {
namespace {

using state::Option;

File open_copy(int descriptor, const char* mode) {
  sys::Descriptor copy(fcntl(descriptor, F_DUPFD_CLOEXEC, state::first_private_descriptor));
  File file(copy ? fdopen(copy.get(), mode) : nullptr);
  if (file) copy.release();
  return file;
}

/// Surrounds calls to libedit. It needs a UTF-8 locale, which the rest of the shell must not see,
/// and it would leave the terminal in modes of its own choosing.
class EditingScope {
 public:
  EditingScope(int terminal, locale_t locale)
      : terminal_(terminal),
        has_modes_(tcgetattr(terminal, &modes_) == 0),
        outer_(uselocale(locale)) {}
  EditingScope(const EditingScope&) = delete;
  EditingScope& operator=(const EditingScope&) = delete;
  ~EditingScope() {
    uselocale(outer_);
    while (has_modes_ && tcsetattr(terminal_, TCSADRAIN, &modes_) != 0 && errno == EINTR) {
    }
  }

 private:
  int terminal_;
  termios modes_{};
  bool has_modes_;
  locale_t outer_;
};

class LibeditEditor final : public Editor {
 public:
  LibeditEditor(state::State& state, const state::History& history, File input, File output)
      : state_(state),
        history_(history),
        input_(std::move(input)),
        screen_(std::move(output), clusters_),
        locale_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)) {
    const EditingScope scope(terminal(), locale_);
    std::FILE* const stream = screen_.stream();
    if (stream == nullptr) return;
    line_ = el_init_fd("spry", input_.get(), stream, stream, terminal(), screen_.descriptor(),
                       screen_.descriptor());
    if (line_ == nullptr) return;
    el_wset(line_, EL_CLIENTDATA, this);
    el_wset(line_, EL_GETCFN, &on_read);
    el_wset(line_, EL_PROMPT_ESC, &on_prompt, invisible_mark);
    el_wset(line_, EL_HIST, &on_history, this);
    el_wset(line_, EL_ADDFN, L"spry-complete", L"Complete the name before the cursor", &on_tab);
    el_wset(line_, EL_ADDFN, L"spry-vi-complete", L"Complete, list or expand a word", &on_vi_word);
    el_wset(line_, EL_ADDFN, L"spry-edit", L"Edit the line in VISUAL, and run it", &on_edit);
    el_wset(line_, EL_ADDFN, L"spry-insert", L"Insert what was pasted", &on_insert);
    el_wset(line_, EL_ADDFN, L"spry-last-word", L"Insert an earlier last word", &on_last_word);
    el_wset(line_, EL_ALIAS_TEXT, &on_alias, this);
    if (const char* name = std::getenv("TERM")) terminal_name_ = name;
    // Else a newline that is pasted ahead would reach the next program as a carriage return.
    el_set(line_, EL_SETTY, "-d", "-inlcr", nullptr);
  }
  LibeditEditor(const LibeditEditor&) = delete;
  LibeditEditor& operator=(const LibeditEditor&) = delete;

  ~LibeditEditor() override {
    if (line_ != nullptr) {
      const EditingScope scope(terminal(), locale_);
      el_end(line_);
    }
    if (locale_ != nullptr) freelocale(locale_);
  }

  bool has_started() const { return line_ != nullptr; }

  Entry read(Keyboard& keyboard, std::string_view prompt, bool is_continuation) override {
    is_continuation_ = is_continuation;
    scope_.emplace(terminal(), locale_);
    keyboard_ = &keyboard;
    unblocked_ = open_without_blocking(terminal());
    ending_.reset();
    follow_options();
    el_set(line_, EL_PREP_TERM, 1);
    const std::size_t last_line = prompt.rfind('\n') + 1;
    prompt_head_ = prompt.substr(0, last_line);
    prompt_ = widen(mark_invisible(prompt.substr(last_line)));
    last_word_ = {};
    bracket_pastes(true);
    show(prompt_head_);
    note_width();

    int size = 0;
    const wchar_t* text = el_wgets(line_, &size);
    keyboard_ = nullptr;
    unblocked_.reset();
    if (ending_ == Entry::Kind::interrupt) {
      erase_past_cursor();
      show("^C");
    }
    bracket_pastes(false);
    if (ending_) keys_ = {};
    scope_.reset();
    if (ending_) return {*ending_, std::exchange(line_to_edit_, {})};
    if (text == nullptr || size <= 0) return {Entry::Kind::end, {}};
    Entry entry{Entry::Kind::line, narrow(text, text + size)};
    if (!entry.text.ends_with('\n')) entry.text += '\n';
    return entry;
  }

 private:
  static LibeditEditor& owner_of(EditLine* line) {
    void* owner = nullptr;
    el_wget(line, EL_CLIENTDATA, &owner);
    return *static_cast<LibeditEditor*>(owner);
  }

  static wchar_t* on_prompt(EditLine* line) { return owner_of(line).prompt_.data(); }
  static int on_read(EditLine* line, wchar_t* key) { return owner_of(line).read_key(*key); }
  static unsigned char on_tab(EditLine* line, wint_t /*key*/) {
    return owner_of(line).complete_word();
  }

  static unsigned char on_vi_word(EditLine* line, wint_t key) {
    return owner_of(line).complete_in_command_mode(key);
  }
  static unsigned char on_edit(EditLine* line, wint_t /*key*/) {
    return owner_of(line).leave_for_editor();
  }

  static unsigned char on_insert(EditLine* line, wint_t /*key*/) {
    return owner_of(line).insert_arrived();
  }
  static unsigned char on_last_word(EditLine* line, wint_t /*key*/) {
    return owner_of(line).insert_last_word();
  }

  static const char* on_alias(void* owner, const char* name) {
    auto& self = *static_cast<LibeditEditor*>(owner);
    const auto text = self.state_.aliases.find(name);
    return text ? self.macro_.assign(*text).c_str() : nullptr;
  }

  // NOLINTNEXTLINE(cert-dcl50-cpp): the type is libedit's.
  static int on_history(void* owner, HistEventW* event, int operation, ...) {
    return static_cast<LibeditEditor*>(owner)->recall(*event, operation) ? 0 : -1;
  }

  int terminal() const { return fileno(input_.get()); }

  std::size_t screen_width() const {
    winsize size{};
    return ioctl(terminal(), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  }

  void show(std::string_view text) { screen_.show(text); }

  WideText widen(std::string_view text) { return clusters_.widen(text); }
  std::string narrow(const wchar_t* begin, const wchar_t* end) const {
    return clusters_.narrow(begin, end);
  }

  /// Or what is shown next would be mixed with the lower rows of a long line.
  void erase_past_cursor() {
    const LineInfoW& line = *el_wline(line_);
    if (line.lastchar - line.cursor > 1) el_set(line_, EL_ECHOTC, "-s", "cd", nullptr);
  }

  /// Shows whole lines under the one being edited, and then that again.
  void interject(std::string_view lines) {
    erase_past_cursor();
    show(concatenate({"\n", lines, prompt_head_}));
    el_set(line_, EL_REFRESH);
  }

  void follow_options() {
    const std::string name(state_.variables.get("TERM").value_or(""));
    if (std::exchange(terminal_name_, name) != name) el_set(line_, EL_TERMINAL, name.c_str());
    const Option mode = state_.options.has(Option::vi) ? Option::vi : Option::emacs;
    if (std::exchange(mode_, mode) != mode) bind_keys(line_, mode == Option::vi);
  }

  /// Asks the terminal to mark the start and end of a paste, or to stop.
  void bracket_pastes(bool on) {
    if (!terminal_name_.empty() && terminal_name_ != "dumb")
      show(on ? "\033[?2004h" : "\033[?2004l");
  }

  bool await_input() {
    while (!ending_) {
      switch (keyboard_->await(terminal())) {
        case Keyboard::Event::input: return true;
        case Keyboard::Event::interrupt: ending_ = Entry::Kind::interrupt; break;
        case Keyboard::Event::trap: run_traps(); break;
        case Keyboard::Event::news: interject(keyboard_->news()); break;
        case Keyboard::Event::signal: follow_window(); break;
      }
    }
    return false;
  }

  void run_traps() {
    bracket_pastes(false);
    el_set(line_, EL_PREP_TERM, 0);
    scope_.reset();
    ending_ = keyboard_->run_traps();
    scope_.emplace(terminal(), locale_);
    el_set(line_, EL_PREP_TERM, 1);
    bracket_pastes(true);
    if (!ending_ && !follow_window()) redraw();
  }

  void redraw() {
    show("\r");
    el_set(line_, EL_REFRESH);
  }

  /// Whether the window has a new width.
  bool note_width() {
    const std::size_t width = screen_width();
    if (std::exchange(screen_width_, width) == width) return false;
    el_resize(line_);
    return true;
  }

  bool follow_window() {
    const bool has_changed = note_width();
    if (has_changed) redraw();
    return has_changed;
  }

  bool has_input_waiting() const {
    int count = 0;
    return ioctl(terminal(), FIONREAD, &count) == 0 && count > 0;
  }

  /// libedit shows a search's prompt in the line itself.
  bool is_searching() const {
    const LineInfoW& line = *el_wline(line_);
    const std::wstring_view text(line.buffer, line.lastchar);
    const std::wstring_view row = text.substr(std::min(text.rfind(L'\n'), text.size()));
    return row.starts_with(L"\nbck") || row.starts_with(L"\nfwd") || text.starts_with(L"\n/") ||
           text.starts_with(L"\n?");
  }

  /// Gives the key that libedit is to see, or false for none. A paste and a combining mark go by
  /// `insert_arrived`, but a search takes only keys.
  bool translate(wchar_t typed, wchar_t& key) {
    key = Clusters::alone(typed);
    if (typed == KeyDecoder::paste) {
      arrived_ = keys_.take_paste();
      const auto is_control = [](unsigned char c) { return c < ' ' || c == '\177'; };
      if (!is_searching() || std::ranges::any_of(arrived_, is_control)) return true;
      keys_.put_back(std::exchange(arrived_, {}));
      return false;
    }
    if (Clusters::is_mark(typed) && !is_searching()) {
      arrived_ = narrow(&typed, &typed + 1);
      key = KeyDecoder::paste;
    }
    return true;
  }

  /// 1 for a key, and 0 at the end of the input or an interrupt.
  int read_key(wchar_t& key) {
    for (;;) {
      if (const auto decoded = keys_.take(has_input_waiting())) {
        if (translate(static_cast<wchar_t>(*decoded), key)) return 1;
        continue;
      }
      if (!await_input()) return 0;
      char byte = 0;
      const ssize_t got = ::read(unblocked_ ? unblocked_.get() : terminal(), &byte, 1);
      if (got == 1) keys_.add(byte);
      if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) return 0;
    }
  }

  std::string text_before_cursor() const {
    const LineInfoW& line = *el_wline(line_);
    return narrow(line.buffer, line.cursor);
  }

  unsigned char insert(std::string_view text) {
    return el_winsertstr(line_, widen(text).data()) == 0 ? CC_REFRESH : CC_ERROR;
  }

  /// The character before the cursor goes in again, since the text may begin with its marks.
  unsigned char insert_arrived() {
    if (arrived_.empty()) return CC_NORM;
    const LineInfoW& line = *el_wline(line_);
    const wchar_t* const start = line.cursor - (line.cursor > line.buffer ? 1 : 0);
    const std::string text = narrow(start, line.cursor) + std::exchange(arrived_, {});
    el_wdeletestr(line_, static_cast<int>(line.cursor - start));
    return insert(text);
  }

  /// Pressed again at once, it takes the word of the command before in its place.
  unsigned char insert_last_word() {
    const bool repeats = last_word_.length > 0 && last_word_.line == text_before_cursor();
    std::int64_t number = repeats ? last_word_.number - 1 : history_.last();
    while (number >= history_.first() && last_word(history_[number]).empty()) --number;
    if (number < history_.first()) return CC_ERROR;
    if (repeats) el_wdeletestr(line_, last_word_.length);
    const std::string_view word = last_word(history_[number]);
    const unsigned char outcome = insert(word);
    last_word_ = {number, static_cast<int>(widen(word).size() - 1), text_before_cursor()};
    return outcome;
  }

  unsigned char list(const Completion& completion) {
    if (completion.choices.empty()) return CC_ERROR;
    interject(arrange_choices(completion.choices, screen_width_));
    return CC_NORM;
  }

  unsigned char complete_word() {
    const std::string before = text_before_cursor();
    if (before.find_first_not_of(" \t") == std::string::npos) return insert("\t");
    const Completion completion = complete(state_, before);
    if (!completion.addition.empty()) return insert(completion.addition);
    return completion.choices.size() > 1 ? list(completion) : std::uint8_t{CC_ERROR};
  }

  /// `=` lists the choices for the word under the cursor, `\` completes it, and `*` puts them all.
  unsigned char complete_in_command_mode(wint_t key) {
    const LineInfoW& line = *el_wline(line_);
    const wchar_t* end = line.cursor;
    while (end < line.lastchar && *end != L' ' && *end != L'\t') ++end;
    const Completion completion = complete(state_, narrow(line.buffer, end));
    if (key == L'=') return list(completion);
    if (completion.choices.empty()) return CC_ERROR;
    el_cursor(line_, static_cast<int>(end - line.cursor));
    insert(key == L'*' ? completion.every_choice : completion.addition);
    // vi's command mode keeps the cursor on a character.
    el_cursor(line_, -1);
    el_wpush(line_, L"a");
    return CC_REFRESH;
  }

  unsigned char leave_for_editor() {
    if (is_continuation_) return CC_ERROR;
    const LineInfoW& line = *el_wline(line_);
    line_to_edit_ = narrow(line.buffer, line.lastchar);
    ending_ = Entry::Kind::edit;
    erase_past_cursor();
    show("\n");
    return CC_EOF;
  }

  /// libedit's "first" is the newest command, and its "next" is older.
  bool recall(HistEventW& event, int operation) {
    std::int64_t number = recalled_;
    switch (operation) {
      case H_FIRST: number = history_.last(); break;
      case H_LAST: number = history_.first(); break;
      case H_NEXT: --number; break;
      case H_PREV: ++number; break;
      default: return false;
    }
    if (number < history_.first() || number > history_.last()) return false;
    recalled_ = number;
    recalled_text_ = widen(history_[number]);
    event = {static_cast<int>(number), recalled_text_.data()};
    return true;
  }

  state::State& state_;
  const state::History& history_;
  File input_;
  Clusters clusters_;
  Screen screen_;
  locale_t locale_;
  EditLine* line_ = nullptr;
  sys::Descriptor unblocked_;
  Keyboard* keyboard_ = nullptr;
  std::optional<Option> mode_;
  std::string terminal_name_;
  std::string prompt_head_;  // All but the last line, which libedit cannot measure.
  WideText prompt_;
  KeyDecoder keys_;
  std::string arrived_;  // For `insert_arrived`.
  struct {
    std::int64_t number = 0;
    int length = 0;
    std::string line;  // Up to the cursor, just afterwards.
  } last_word_;
  std::string macro_;
  std::string line_to_edit_;
  bool is_continuation_ = false;
  std::size_t screen_width_ = 0;
  std::int64_t recalled_ = 0;
  WideText recalled_text_;
  std::optional<EditingScope> scope_;  // While a line is read.
  std::optional<Entry::Kind> ending_;
};

}  // namespace

bool Editor::exists() { return true; }

std::unique_ptr<Editor> Editor::open(state::State& state, const state::History& history, int input,
                                     int output) {
  File from = open_copy(input, "r");
  File to = open_copy(output, "w");
  if (!from || !to) return nullptr;
  auto editor = std::make_unique<LibeditEditor>(state, history, std::move(from), std::move(to));
  if (!editor->has_started()) return nullptr;
  return editor;
}

}  // namespace spry::interactive

#else

namespace spry::interactive {

bool Editor::exists() { return false; }

std::unique_ptr<Editor> Editor::open(state::State& /*state*/, const state::History& /*history*/,
                                     int /*input*/, int /*output*/) {
  return nullptr;
}

}  // namespace spry::interactive

#endif
