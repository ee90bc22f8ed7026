// Puts every public type and signature into debugging data, for abidiff.

#include <spry/spry.h>

#include <spry/spry.hpp>

/// Only the function's type is kept.
#define SIGNATURE(name) decltype(&(name)) name##_signature
#define MEMBER(owner, name) decltype(result_of(&spry::owner::name)) owner##_##name

// abidiff does not look into a pointer to a member.
template <class Value, class Owner, class... Parameters>
Value result_of(Value (Owner::*)(Parameters...));
template <class Value, class Owner, class... Parameters>
Value result_of(Value (Owner::*)(Parameters...) const);

using spry::Child;
using spry::Command;
using spry::Exchange;
using spry::Output;
using spry::Pipeline;
using spry::Result;
using spry::Status;

struct Interface {
  spry_action action;
  spry_flag flag;
  spry_options options;
  spry_process process;
  spry_exchange c_exchange;
  SIGNATURE(spry_spawn);
  SIGNATURE(spry_wait);
  SIGNATURE(spry_kill);
  SIGNATURE(spry_kill_group);
  SIGNATURE(spry_capture);
  SIGNATURE(spry_exchange_free);
  SIGNATURE(spry_popen);
  SIGNATURE(spry_pclose);
  SIGNATURE(spry_system);
  SIGNATURE(spry_execvpe);

  spry::Stream stream;
  Exchange exchange;
  Pipeline pipeline;
  Command command;
  Result<> nothing;
  Result<Child> child;
  Result<Output> output;
  Result<Status> status;
  Result<std::optional<Status>> perhaps_status;
  Result<std::string> text;

  // A C++ symbol has the parameters in its name, but not the result.
  MEMBER(Error, message);
  MEMBER(Child, size);
  MEMBER(Child, pid);
  MEMBER(Child, pidfd);
  MEMBER(Child, input);
  MEMBER(Child, output);
  MEMBER(Child, errors);
  MEMBER(Child, write);
  MEMBER(Child, read);
  MEMBER(Child, started);
  MEMBER(Child, wait);
  MEMBER(Child, try_wait);
  MEMBER(Child, wait_for);
  MEMBER(Child, statuses);
  MEMBER(Child, signal);
  MEMBER(Child, terminate);
  MEMBER(Child, communicate);
  MEMBER(Command, spawn);
  MEMBER(Command, spawn_async);
  MEMBER(Command, run);
  MEMBER(Pipeline, spawn);
  MEMBER(Pipeline, run);
};

SPRY_API std::size_t size_of(const Interface& all) { return sizeof all; }
