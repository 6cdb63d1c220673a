"""Decide which runs of a DOCX file Word shows, from their properties and styles."""

from typing import Any

_FALSE_VALUES = ("0", "false", "off")


def get_attribute(element: Any, name: str = "val") -> str | None:
    """Return an attribute of `element`, in the transitional or the strict namespace."""
    if element is None:
        return None
    namespace = element.tag.rpartition("}")[0]
    value: str | None = element.get(f"{namespace}}}{name}", element.get(name))
    return value


def _read_flag(element: Any) -> bool | None:
    return None if element is None else get_attribute(element) not in _FALSE_VALUES


class Visibility:
    """The `vanish` property of a document's styles. `styles` is the root of styles.xml, or None."""

    def __init__(self, styles: Any) -> None:
        self._hidden_styles: set[str | None] = set()
        self._default_styles: dict[str | None, str | None] = {}
        self._is_hidden_by_default = False
        if styles is None:
            return
        default = styles.find("{*}docDefaults/{*}rPrDefault/{*}rPr/{*}vanish")
        self._is_hidden_by_default = bool(_read_flag(default))
        flags, parents = {}, {}
        for style in styles.iterchildren("{*}style"):
            style_id = get_attribute(style, "styleId")
            flags[style_id] = _read_flag(style.find("{*}rPr/{*}vanish"))
            parents[style_id] = get_attribute(style.find("{*}basedOn"))
            if get_attribute(style, "default") not in (None, *_FALSE_VALUES):
                self._default_styles[get_attribute(style, "type")] = style_id
        for style_id in flags:
            ancestor_id, visited_ids = style_id, set()
            while ancestor_id in flags and flags[ancestor_id] is None:
                if ancestor_id in visited_ids:
                    break
                visited_ids.add(ancestor_id)
                ancestor_id = parents[ancestor_id]
            if flags.get(ancestor_id):
                self._hidden_styles.add(style_id)

    def is_run_hidden(self, run: Any) -> bool:
        for properties in run.iterchildren("{*}rPr"):
            for vanish in properties.iterchildren("{*}vanish"):
                return bool(_read_flag(vanish))
        if self._is_hidden_by_default or not self._hidden_styles:
            return self._is_hidden_by_default
        is_hidden = False
        for style_type, element, path in (
            ("character", run, "{*}rPr/{*}rStyle"),
            ("paragraph", next(run.iterancestors("{*}p"), None), "{*}pPr/{*}pStyle"),
            ("table", next(run.iterancestors("{*}tbl"), None), "{*}tblPr/{*}tblStyle"),
        ):
            if element is not None:
                style_id = get_attribute(element.find(path)) or self._default_styles.get(style_type)
                is_hidden ^= style_id in self._hidden_styles  # each style toggles the property
        return is_hidden

    def is_container_hidden(self, paragraph: Any) -> bool:
        """Return whether `paragraph` is in a hidden or deleted row, cell or text box."""
        for ancestor in paragraph.iterancestors("{*}r", "{*}tr", "{*}tc", "{*}anchor", "{*}inline"):
            match ancestor.tag.rpartition("}")[2]:
                case "r":
                    is_hidden = self.is_run_hidden(ancestor)
                case "tr":
                    is_deleted = ancestor.find("{*}trPr/{*}del") is not None
                    is_hidden = is_deleted or bool(_read_flag(ancestor.find("{*}trPr/{*}hidden")))
                case "tc":
                    is_hidden = ancestor.find("{*}tcPr/{*}cellDel") is not None
                case _:
                    is_hidden = get_attribute(ancestor.find("{*}docPr"), "hidden") in ("1", "true")
            if is_hidden:
                return True
        return False
