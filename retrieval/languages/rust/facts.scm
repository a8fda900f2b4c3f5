; A `use` tree and a macro's arguments are read from their text: see `syntax.refine`.

(use_declaration argument: (_) @module @import)
(extern_crate_declaration name: (_) @module alias: (_) @alias) @import
((mod_item name: (_) @module @alias !body) @import (#set! name "mod"))
(mod_item name: (_) @name body: (_) @body) @definition.namespace

(struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.class
(union_item name: (_) @name body: (_) @body) @definition.class
(enum_item name: (_) @name body: (_) @body) @definition.enum
(trait_item name: (_) @name body: (_) @body) @definition.interface
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(impl_item type: (_) @name body: (_) @body) @definition.extension
(impl_item trait: (_) @base)
(type_item name: (_) @name type: (_) @type) @definition.type
(enum_variant name: (_) @name) @definition.variable
(field_declaration name: (_) @name type: (_) @type) @definition.variable
(const_item name: (_) @name type: (_) @type) @definition.variable
(static_item name: (_) @name type: (_) @type) @definition.variable
(macro_definition name: (_) @name) @definition.macro

(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @definition.function

(parameter pattern: (identifier) @parameter type: (_) @type)
; An extractor, as in `State(store): State<Store>`.
(parameter pattern: (tuple_struct_pattern type: (_) (identifier) @parameter) type: (_) @type)
(closure_parameters (identifier) @parameter)
(closure_expression) @scope
(match_arm) @block
(let_declaration pattern: (identifier) @name type: (_)? @type value: (_)? @value) @definition.variable
; `Some(x)` and `Ok(x)` give what the wrapper is taken for.
(let_declaration pattern: (tuple_struct_pattern type: (_) (identifier) @local) value: (_) @value)
(let_condition pattern: (tuple_struct_pattern type: (_) (identifier) @local) value: (_) @value)
((for_expression pattern: (identifier) @local value: (_) @value) (#set! step "[]"))
(tuple_struct_pattern type: (_) (identifier) @local)
(tuple_pattern (identifier) @local)
(shorthand_field_identifier) @local

[(call_expression) (macro_invocation)] @call
(struct_expression) @construct
[(line_comment) (block_comment)] @comment
(attribute_item) @decorator
