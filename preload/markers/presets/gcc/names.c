/* Prints the names of GCC's trees. The layouts are those of tree-core.h. */

#include "markers/presets/gcc/source.h"
#include "sys/readable.h"

#include <stdio.h>
#include <string.h>

enum {
	/* Bits of a tree's flags. */
	IS_VOLATILE = 1 << 3,
	IS_CONST = 1 << 4,
	IS_RVALUE = 1 << 12,    /* of a reference */
	IS_ANONYMOUS = 1 << 12, /* of an identifier */
	IS_LAMBDA = 1 << 13,    /* of an identifier */
	IS_INLINE = 1 << 0,     /* of a namespace, in its `bits` */
	IS_UNSIGNED = 1 << 8,   /* of a type, in its `bits` */

	INT_TYPE = 5, /* in integer_types */
	/* What closes the open brackets and ends the name must still fit. */
	RESERVE = 160,
	MAX_NESTING = 24,
};

struct declaration_names {
	const struct tree *name, *scope;
};

struct tree {
	uint16_t code, flags;
	uint32_t bits; /* a vector's length */
	const struct tree *type;
	union {
		const struct tree *chain;
		int64_t integer;
	};
	union {
		const char *identifier;
		const struct tree *element;
		struct {
			uint32_t location, id;
			struct declaration_names names;
		} narrow;
		struct {
			uint64_t location, id;
			struct declaration_names names;
		} wide;
		struct {
			const void *unused[10];
			const struct tree *main_variant, *scope, *declaration;
			const void *language;
			const struct tree *parameters;
		} of_type;
		struct {
			const struct tree *purpose, *value;
		} link;
	};
};

struct name_printer {
	char *text;
	size_t length, size;
	unsigned nesting;
};

static struct {
	const char *(*code_name)(int code);
	bool (*is_specialization)(const struct tree *entity);
	const struct tree *(*arguments)(const struct tree *entity);
	const struct tree *(*pack_elements)(const struct tree *argument);
} gcc;

/* Codes are numbered differently in each version. */
static bool is(const struct tree *tree, const char *code)
{
	return tree && strcmp(gcc.code_name(tree->code), code) == 0;
}

static bool is_declaration(const struct tree *tree)
{
	return is(tree, "function_decl") || is(tree, "var_decl") ||
	       is(tree, "namespace_decl") || is(tree, "template_decl") ||
	       is(tree, "type_decl");
}

static bool is_named_type(const struct tree *tree)
{
	return is(tree, "record_type") || is(tree, "integer_type") ||
	       is(tree, "boolean_type") || is(tree, "void_type") ||
	       is(tree, "real_type") || is(tree, "enumeral_type") ||
	       is(tree, "union_type");
}

static const struct declaration_names *names_of(const struct tree *declaration)
{
	return gcc_locations_are_wide() ? &declaration->wide.names
	                                : &declaration->narrow.names;
}

/* The declaration that names a type, not that of a typedef. Or NULL. */
static const struct tree *declaration_of(const struct tree *entity)
{
	if (is_named_type(entity))
		entity = entity->of_type.main_variant->of_type.declaration;
	return is_declaration(entity) ? entity : NULL;
}

static void put(struct name_printer *out, const char *text)
{
	size_t length = strnlen(text, out->size - 1 - out->length);

	memcpy(out->text + out->length, text, length);
	out->length += length;
	out->text[out->length] = '\0';
}

static bool is_full(const struct name_printer *out)
{
	return out->length + RESERVE > out->size || out->nesting > MAX_NESTING;
}

/* NOLINTBEGIN(misc-no-recursion): `nesting` bounds it. */

static void put_argument(struct name_printer *out, const struct tree *argument);

/* Returns false after an ellipsis. `start` is where the list's text began. */
static bool put_item(struct name_printer *out, size_t start,
                     const struct tree *item)
{
	if (out->length > start)
		put(out, ", ");
	if (is_full(out)) {
		put(out, "...");
		return false;
	}
	out->nesting++;
	put_argument(out, item);
	out->nesting--;
	return true;
}

static bool put_vector(struct name_printer *out, size_t start,
                       const struct tree *vector)
{
	const struct tree *const *elements = &vector->element;
	int64_t count = vector->bits;

	/* The chain counts the arguments that are not defaults. */
	if (is(vector->chain, "integer_cst") && vector->chain->integer < count)
		count = vector->chain->integer;
	for (int64_t i = 0; i < count && elements[i]; i++) {
		const struct tree *pack = gcc.pack_elements(elements[i]);

		if (!(is(pack, "tree_vec") ? put_vector(out, start, pack)
		                           : put_item(out, start, elements[i])))
			return false;
	}
	return true;
}

/* GCC calls constructors and the like `__ct `, `__dt_base ` and so on. */
static bool is_special(const struct tree *name, const char *prefix)
{
	return strncmp(name->identifier, prefix, strlen(prefix)) == 0 &&
	       strchr(name->identifier, ' ');
}

static void put_identifier(struct name_printer *out,
                           const struct tree *declaration)
{
	const struct tree *name = names_of(declaration)->name;
	const struct tree *class = declaration_of(names_of(declaration)->scope);

	if (name && name->flags & IS_LAMBDA) {
		put(out, "(lambda)");
	} else if (!name || name->flags & IS_ANONYMOUS) {
		put(out, is(declaration, "namespace_decl")
		                 ? "(anonymous namespace)"
		                 : "(unnamed)");
	} else if (is_special(name, "__conv_op")) {
		put(out, "operator ");
		put_item(out, out->length, name->type);
	} else if (class &&
	           (is_special(name, "__ct") || is_special(name, "__dt"))) {
		put(out, is_special(name, "__dt") ? "~" : "");
		put_identifier(out, class);
	} else {
		put(out, name->identifier);
	}
}

static bool is_global(const struct tree *scope)
{
	const struct tree *name =
		is(scope, "namespace_decl") ? names_of(scope)->name : NULL;

	return name && strcmp(name->identifier, "::") == 0;
}

/* Like clang, leaves out inline namespaces. NULL for the global namespace. */
static const struct tree *scope_of(const struct tree *declaration)
{
	const struct tree *scope = names_of(declaration)->scope;

	while (is(scope, "namespace_decl") && scope->bits & IS_INLINE &&
	       names_of(scope)->name)
		scope = names_of(scope)->scope;
	return declaration_of(scope) && !is_global(scope) ? scope : NULL;
}

static void put_entity(struct name_printer *out, const struct tree *entity)
{
	const struct tree *declaration = declaration_of(entity);

	if (!declaration) {
		put(out, "?");
		return;
	}
	if (scope_of(declaration)) {
		if (++out->nesting > 2 * MAX_NESTING)
			put(out, "...");
		else
			put_entity(out, scope_of(declaration));
		out->nesting--;
		put(out, "::");
	}
	put_identifier(out, declaration);
	if (is(entity, "record_type") || is(entity, "union_type"))
		entity = entity->of_type.main_variant;
	else if (!is(entity, "function_decl") && !is(entity, "var_decl"))
		return;
	if (!gcc.is_specialization(entity))
		return;

	const struct tree *arguments = gcc.arguments(entity);
	if (!is(arguments, "tree_vec"))
		return;
	put(out, out->length && out->text[out->length - 1] == '<' ? " <" : "<");
	put_vector(out, out->length, arguments);
	put(out, ">");
}

static void put_integer(struct name_printer *out, const struct tree *constant)
{
	char digits[24];

	snprintf(digits, sizeof digits,
	         constant->type->bits & IS_UNSIGNED ? "%llu" : "%lld",
	         (long long)constant->integer);
	if (is(constant->type, "boolean_type"))
		put(out, constant->integer ? "true" : "false");
	else
		put(out, digits);
}

static void put_function_type(struct name_printer *out, const struct tree *type)
{
	put_item(out, out->length, type->type);
	put(out, " (");

	size_t start = out->length;
	for (const struct tree *link = type->of_type.parameters;
	     is(link, "tree_list") && !is(link->link.value, "void_type") &&
	     put_item(out, start, link->link.value);)
		link = link->chain;
	put(out, ")");
}

/* Declarators follow their type, so a pointer to a function is `int ()*`. */
static void put_argument(struct name_printer *out, const struct tree *argument)
{
	bool is_pointer = is(argument, "pointer_type");

	if (is_pointer || is(argument, "reference_type")) {
		put_item(out, out->length, argument->type);
		put(out, is_pointer                    ? "*"
		         : argument->flags & IS_RVALUE ? "&&"
		                                       : "&");
		put(out, argument->flags & IS_CONST ? " const" : "");
	} else if (is(argument, "array_type")) {
		put_item(out, out->length, argument->type);
		put(out, "[]");
	} else if (is(argument, "function_type")) {
		put_function_type(out, argument);
	} else if (is(argument, "nullptr_type")) {
		put(out, "std::nullptr_t");
	} else if (is(argument, "integer_cst")) {
		put_integer(out, argument);
	} else {
		if (is_named_type(argument) && argument->flags & IS_CONST)
			put(out, "const ");
		if (is_named_type(argument) && argument->flags & IS_VOLATILE)
			put(out, "volatile ");
		put_entity(out, argument);
	}
}

/* NOLINTEND(misc-no-recursion) */

void gcc_name(const struct tree *entity, char *text, size_t size)
{
	struct name_printer out = { .text = text, .size = size };

	*text = '\0';
	put_entity(&out, entity);
}

struct source_line gcc_definition(const struct tree *entity)
{
	const struct tree *declaration = declaration_of(entity);

	return gcc_source_line(
		declaration ? gcc_location_at(&declaration->narrow.location)
			    : 0);
}

static bool is_readable(const struct tree *tree, const char *code)
{
	return readable(tree, sizeof *tree) && is(tree, code);
}

static bool is_called(const struct tree *declaration, const char *expected)
{
	const struct tree *name = names_of(declaration)->name;

	return is_readable(name, "identifier_node") &&
	       readable(name->identifier, strlen(expected) + 1) &&
	       strcmp(name->identifier, expected) == 0;
}

/* Follows the type `int` to its name. */
static bool layout_is_known(const struct tree *type)
{
	return is_readable(type, "integer_type") &&
	       type->of_type.main_variant == type &&
	       is_readable(type->of_type.declaration, "type_decl") &&
	       type->of_type.declaration->type == type &&
	       is_called(type->of_type.declaration, "int");
}

bool gcc_names_start(void)
{
	const struct tree *const *integer_types = gcc_export("integer_types");

	gcc.code_name = gcc_export("_Z18get_tree_code_name9tree_code");
	gcc.is_specialization =
		gcc_export("_Z33primary_template_specialization_pPK9tree_node");
	gcc.arguments =
		gcc_export("_Z32get_template_innermost_argumentsPK9tree_node");
	gcc.pack_elements =
		gcc_export("_Z32get_template_argument_pack_elemsPK9tree_node");
	return integer_types && gcc.code_name && gcc.is_specialization &&
	       gcc.arguments && gcc.pack_elements &&
	       layout_is_known(integer_types[INT_TYPE]);
}
