// Three faulty passes for the tests of blame and reduce. Each acts on the functions that have its word in their name.
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

static Instruction *find(Function &function, StringRef word, unsigned opcode) {
  for (Instruction &instruction : instructions(function))
    if (function.getName().contains(word) && instruction.getOpcode() == opcode)
      return &instruction;
  return nullptr;
}

// Replaces the result of an exclusive or by its first operand.
struct Miscompile : PassInfoMixin<Miscompile> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    if (Instruction *found = find(function, "wrong", Instruction::Xor))
      found->replaceAllUsesWith(found->getOperand(0));
    return PreservedAnalyses::none();
  }
};

// Repeats a load many times.
struct Pessimise : PassInfoMixin<Pessimise> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    for (Instruction &instruction : instructions(function)) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (!function.getName().contains("slow") || !load || load->getPointerAddressSpace() != 1)
        continue;
      for (int i = 0; i < 200; i++)
        IRBuilder<>(load).CreateLoad(load->getType(), load->getPointerOperand(), /*isVolatile=*/true);
      break;
    }
    return PreservedAnalyses::none();
  }
};

struct Crash : PassInfoMixin<Crash> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    if (find(function, "crash", Instruction::SDiv))
      __builtin_trap();
    return PreservedAnalyses::all();
  }
};

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "planted", "1", [](PassBuilder &builder) {
            builder.registerVectorizerStartEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
              passes.addPass(Miscompile());
              passes.addPass(Pessimise());
              passes.addPass(Crash());
            });
          }};
}
