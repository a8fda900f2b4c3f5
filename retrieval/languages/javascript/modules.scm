; Imports and exports, as ECMAScript and CommonJS write them. TypeScript shares this file.

((import_statement (import_clause (identifier) @alias) source: (_) @module) @import
  (#set! name "default"))
(import_statement (import_clause (namespace_import (_) @alias)) source: (_) @module) @import
(import_statement
  (import_clause (named_imports (import_specifier name: _ @name alias: _? @alias)))
  source: (_) @module) @import
(import_statement . source: (_) @module) @import

(export_statement
  (export_clause (export_specifier name: _ @name alias: _? @alias))
  source: (_) @module) @reexport
(export_statement (namespace_export (_) @alias) source: (_) @module) @reexport
((export_statement "*" source: (_) @module) @reexport (#set! name "*"))

(export_statement (export_clause (export_specifier name: (_) @export alias: _? @name)) !source)
(export_statement declaration: (_ name: (_) @export))
(export_statement declaration: (_ (variable_declarator name: (identifier) @export)))
((export_statement "default" declaration: (_ name: (_) @export)) (#set! name "default"))
((export_statement value: (identifier) @export) (#set! name "default"))
; `export default connect(Page)` most likely behaves as `Page` does.
((export_statement value: (call_expression arguments: (arguments . (identifier) @export)))
  (#set! name "default"))
((export_statement
  value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)] @definition.function)
  (#set! name "default"))
((export_statement value: (class body: (_) @body) @definition.class) (#set! name "default"))
((export_statement value: [(object) (new_expression)] @value @definition.variable)
  (#set! name "default"))

((variable_declarator
  name: [
    (identifier) @alias
    (object_pattern [
      (shorthand_property_identifier_pattern) @name
      (pair_pattern key: (_) @name value: (identifier) @alias)
    ])
  ]
  value: [
    (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))
    (await_expression (call_expression function: (import) @_loader arguments: (arguments . (string) @module)))
  ]) @import
  (#any-of? @_loader "require" "import"))
((variable_declarator
  name: (identifier) @alias
  value: (member_expression
    object: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))
    property: (_) @name)) @import
  (#eq? @_loader "require"))

; module.exports = ...
((assignment_expression
  left: (member_expression) @_target
  right: [
    (identifier) @export
    (function_expression body: (_) @body) @definition.function
    (arrow_function body: (_) @body) @definition.function
    (class body: (_) @body) @definition.class
    (new_expression) @value @definition.variable
  ])
  (#eq? @_target "module.exports")
  (#set! name "default"))
((assignment_expression
  left: (member_expression) @_target
  right: (object [
    (shorthand_property_identifier) @export
    (pair key: (_) @name value: [(identifier) (member_expression)] @export)
  ]))
  (#eq? @_target "module.exports"))
((assignment_expression
  left: (member_expression) @_target
  right: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))) @reexport
  (#eq? @_target "module.exports")
  (#eq? @_loader "require")
  (#set! name "*"))
((assignment_expression
  left: (member_expression) @_target
  right: (object
    (pair
      key: (_) @alias
      value: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))) @reexport))
  (#eq? @_target "module.exports")
  (#eq? @_loader "require"))

; exports.name = ...
((assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @definition.function
  (#any-of? @_target "exports" "module.exports"))
((assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: [(identifier) (member_expression)] @export)
  (#any-of? @_target "exports" "module.exports"))
((assignment_expression
  left: (member_expression object: (_) @_target property: (_) @alias)
  right: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))) @reexport
  (#any-of? @_target "exports" "module.exports")
  (#eq? @_loader "require"))
