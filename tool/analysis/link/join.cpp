// What one member has for itself must not reach the next. So its macros are undefined after it, and its own names get a
// suffix where another member has them too. What they share must be there once: a header, or a struct that each
// repeats.
#include "analysis/link/join.h"

#include <llvm/ADT/Hashing.h>

#include "analysis/classify.h"
#include "analysis/link/keys.h"
#include "analysis/recovery/declarations.h"
#include "rewrite/translate.h"

namespace kbt {

using namespace clang;

namespace {

using FileId = llvm::sys::fs::UniqueID;

struct File {
  std::string path;
  std::string text;
  std::set<std::string> macros;
  int times_entered = 0;
};

// A declaration of a name outside any class or function.
struct Named {
  FileId file;
  Span span;
  std::string words;  // A type's definition without blanks, as another member may repeat it. Else empty.
  bool is_fixed;      // It is a kernel or an export, and so cannot be renamed.
};

struct Member {
  std::map<FileId, File> files;
  std::multimap<std::string, Named> names;
  std::multimap<std::string, std::pair<FileId, unsigned>> mentions;  // By name: where each of its uses ends.
};

std::map<const SourceFile*, FileId> ids_of(const Unit& unit) {
  std::map<const SourceFile*, FileId> ids;
  for (const auto& [entry, position] : unit.user_files) ids[&unit.source.files[position]] = entry->getUniqueID();
  return ids;
}

void add_names(const Reading& reading, const Declaration& declaration, FileId file, Member& member) {
  const Unit& unit = reading.unit;
  const bool is_type = llvm::all_of(declaration.decls, llvm::IsaPred<TypeDecl>);
  std::string words;
  if (is_type)
    llvm::copy_if(StringRef(declaration.file->text).slice(declaration.span.begin, declaration.span.end),
                  std::back_inserter(words), std::not_fn(llvm::isSpace));
  for (const Decl* decl : declaration.decls) {
    const auto* named = dyn_cast<NamedDecl>(decl);
    if (!named || !decl->getDeclContext()->getRedeclContext()->isFileContext()) continue;
    if (const auto* enumeration = dyn_cast<EnumDecl>(decl); enumeration && !enumeration->isScoped()) {
      for (const EnumConstantDecl* each : enumeration->enumerators())
        member.names.emplace(each->getNameAsString(), Named{file, declaration.span, words, false});
    }
    const FunctionDecl* function = decl->getAsFunction();
    const bool is_fixed = function && ((is_marked(*function, "kb::global") && function->isExternallyVisible()) ||
                                       is_marked(*function, "kb::kernel") || is_marked(*function, "kb::export") ||
                                       has_annotation(*function, "kb::dllexport") || function->isExternC() ||
                                       !unit.is_users(*function->getFirstDecl()));
    if (named->getIdentifier() && !isa<UsingDecl, UsingShadowDecl>(named))
      member.names.emplace(named->getNameAsString(), Named{file, declaration.span, words, is_fixed});
  }
}

Member read_member(const Input& input) {
  Member member;
  Contents contents = input.contents;
  contents.has_host_code = true;
  Diagnostics ignored;
  parse_source(input, {contents}, ignored, [&](const Reading& reading) {
    const Unit& unit = reading.unit;
    const std::map<const SourceFile*, FileId> ids = ids_of(unit);
    for (const auto& [file, id] : ids) member.files[id] = {file->path, file->text, file->macros};
    for (const Inclusion& inclusion : reading.parsed.inclusions)
      member.files[inclusion.file.getUniqueID()].times_entered += static_cast<int>(inclusion.entered);
    Declarations declarations(unit, reading.parsed.tokens);
    for (const Declaration& declaration : declarations.all()) {
      add_names(reading, declaration, ids.at(declaration.file), member);
      for (const Word& word : declaration.words) {
        const bool is_members = isa_and_nonnull<FieldDecl, CXXMethodDecl>(word.decl) &&
                                !isa<CXXConstructorDecl, CXXDestructorDecl>(word.decl);
        const std::optional<Anchor> text = word.is_member || is_members ? std::nullopt : unit.spelling(word.where());
        if (text && (!word.decl || unit.is_users(*word.decl)))
          member.mentions.emplace(word.name()->getName(), std::pair(ids.at(text->file), text->span.end));
      }
    }
  });
  return member;
}

// A hash of what the preprocessor makes of each file. Strings are left out, because __FILE__ may be spelled otherwise.
std::map<FileId, llvm::hash_code> meanings(const Input& input) {
  std::map<FileId, llvm::hash_code> hashes;
  preprocess_source(input, Side::gpu, [&](const Reading& reading) {
    const Unit& unit = reading.unit;
    const std::map<const SourceFile*, FileId> ids = ids_of(unit);
    for (const Token& token : reading.parsed.tokens) {
      const SourceFile* file = unit.file_at(unit.sources().getExpansionLoc(token.getLocation()));
      if (!file || token.isOneOf(tok::string_literal, tok::eof)) continue;
      llvm::hash_code& hash = hashes.try_emplace(ids.at(file), 0).first->second;
      hash = llvm::hash_combine(hash, Lexer::getSpelling(token, unit.sources(), unit.ast.getLangOpts()));
    }
  });
  return hashes;
}

class Joiner {
 public:
  Joiner(const std::vector<Input>& inputs, const std::set<std::string>& linked_names)
      : inputs_(inputs), linked_names_(linked_names), joined_(inputs.back()) {
    for (const Input& input : inputs) {
      for (const auto& [id, file] : members_.emplace_back(read_member(input)).files) {
        files_.try_emplace(id, file);
        ++readers_[id];
      }
      if (&input != &inputs.back()) joined_.joined.push_back(input.path);
    }
  }

  Input run(Diagnostics& diagnostics) {
    for (std::size_t k = 0; k + 1 < members_.size(); ++k) end_macros(k);
    for (auto& [id, file] : files_) {
      const auto enters_once = [&](const Member& member) {
        return !member.files.contains(id) || member.files.at(id).times_entered == 1;
      };
      if (readers_[id] > 1 && llvm::all_of(members_, enters_once)) file.text += "\n#pragma once\n";
      joined_.mended[id] = file.text;
    }
    check_meanings(diagnostics);
    for (std::size_t k = 1; k < members_.size(); ++k) drop_repeated_types(k);
    for (std::size_t k = 0; k < members_.size(); ++k) rename_clashes(k);
    for (const auto& [id, file] : files_) joined_.mended[id] = repaired(file.text, renames_[id]);
    joined_.contents = classify(joined_, diagnostics);
    return joined_;
  }

 private:
  void end_macros(std::size_t position) {
    std::set<std::string> own;
    for (const auto& [id, file] : members_[position].files) {
      if (readers_[id] == 1) own.insert(file.macros.begin(), file.macros.end());
    }
    for (const auto& [id, file] : members_[position].files) {
      if (readers_[id] > 1) std::erase_if(own, [&](const std::string& name) { return file.macros.contains(name); });
    }
    FileId source;
    if (llvm::sys::fs::getUniqueID(inputs_[position].path, source) || !files_.contains(source)) return;
    files_.at(source).text += "\n";
    for (const std::string& name : own) files_.at(source).text += "\n#undef " + name;
  }

  void check_meanings(Diagnostics& diagnostics) const {
    std::map<FileId, llvm::hash_code> together = meanings(joined_);
    for (const Input& input : inputs_) {
      for (const auto& [id, hash] : meanings(input)) {
        if (together[id] == hash || !files_.contains(id)) continue;
        diagnostics.error(
            Code::inconsistent_declaration, {files_.at(id).path, 0, 0, {}},
            fmt::format(
                "'{}' shares device code with other sources, so they are compiled as one, and their macros then "
                "change this file; give the macros other names, or move the device code into a header",
                llvm::sys::path::filename(input.path).str()));
      }
    }
  }

  void drop_repeated_types(std::size_t position) {
    std::erase_if(members_[position].names, [&](const auto& entry) {
      const auto& [name, later] = entry;
      const auto has_it = [&](const Member& member) {
        return llvm::any_of(llvm::make_range(member.names.equal_range(name)),
                            [&](const auto& each) { return each.second.words == later.words; });
      };
      if (later.words.empty() || readers_[later.file] > 1 ||
          llvm::none_of(ArrayRef(members_).take_front(position), has_it)) {
        return false;
      }
      std::string& text = files_.at(later.file).text;
      std::replace_if(text.begin() + later.span.begin, text.begin() + later.span.end, std::not_fn(llvm::isSpace), ' ');
      return true;
    });
  }

  // The last member that has a name may keep it.
  void rename_clashes(std::size_t position) {
    Member& member = members_[position];
    const std::set<std::string> names(llvm::make_first_range(member.names).begin(),
                                      llvm::make_first_range(member.names).end());
    for (const std::string& name : names) {
      const auto is_own = [&](const auto& each) { return readers_[each.second.file] == 1 && !each.second.is_fixed; };
      const auto has_it = [&](const Member& other) { return &other != &member && other.names.contains(name); };
      if (linked_names_.contains(name) || llvm::none_of(members_, has_it) ||
          !llvm::all_of(llvm::make_range(member.names.equal_range(name)), is_own)) {
        continue;
      }
      for (const auto& [word, place] : llvm::make_range(member.mentions.equal_range(name))) {
        const auto [file, end] = place;
        if (readers_[file] == 1 && files_.at(file).text[end - 1] != ' ')
          renames_[file].insert({point(end), Repair::Kind::inserted_text, fmt::format("_{}_kb", position + 1)});
      }
      member.names.erase(name);
    }
  }

  const std::vector<Input>& inputs_;
  const std::set<std::string>& linked_names_;
  Input joined_;
  std::vector<Member> members_;
  std::map<FileId, File> files_;
  std::map<FileId, int> readers_;  // How many members have the file.
  std::map<FileId, std::set<Repair>> renames_;
};

}  // namespace

Input join(const std::vector<Input>& members, const std::set<std::string>& linked_names, Diagnostics& diagnostics) {
  return Joiner(members, linked_names).run(diagnostics);
}

}  // namespace kbt
