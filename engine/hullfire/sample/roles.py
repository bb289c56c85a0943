"""Decide which variable plays which role."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from hullfire.core.errors import HullfireError
from hullfire.core.options.shared import CaseOptions, TermOptions
from hullfire.core.wording import mention
from hullfire.data.dataset import Variable
from hullfire.data.values import ValueReader
from hullfire.sample.default_roles import MainRoles, main_roles
from hullfire.sample.interactions import (
    Factors,
    factors_and_names,
    names_product,
    parse_interactions,
    product_name,
)
from hullfire.sample.stacked import imputation_variable, person_variable
from hullfire.sample.variable_names import spelled_as_in_data

if TYPE_CHECKING:
    from hullfire.sample.scales import Scale

Settings = TypeVar("Settings", bound=CaseOptions)


@dataclass(frozen=True)
class Roles(Generic[Settings]):
    options: Settings
    """With names spelled as in the data, and default roles filled in."""
    criterion: str | None
    analysed: tuple[str, ...]
    """The predictors, or the variables of an analysis without a criterion."""
    skipped: dict[str, str]
    products: Sequence[Factors] = ()
    imputation: str | None = None
    """The variable that numbers imputed copies."""


def assign_roles(
    reader: ValueReader,
    options: Settings,
    candidates: Sequence[Variable],
    scales: Sequence["Scale"] = (),
    *,
    cases: bool = True,
) -> Roles[Settings]:
    """Default roles are filled from `candidates`; `cases` is false for a correlation matrix."""
    dataset = reader.dataset
    imputation = imputation_variable(dataset, options.design().imputation)
    options, kept_products = _with_kept_products_moved(options, dataset.names)
    options = _with_scales_resolved(spelled_as_in_data(dataset, options), scales)
    # SPSS itself splits an imputed file by its imputations.
    by = tuple(name for name in dict.fromkeys((*dataset.split, *options.by)) if name != imputation)
    weight = options.weight or dataset.weight
    if (weight, by) != (options.weight, options.by):
        options = dataclasses.replace(options, weight=weight, by=by)
    side_roles = _side_roles(options, imputation)
    reserved = {item: f"an item of {scale.name}" for scale in scales for item in scale.items}
    passed_over = {dataset.weight: "the weight", dataset.filter: "the filter"}
    passed_over[options.design().strata] = "the strata"
    reserved |= {name: role for name, role in passed_over.items() if name}
    if imputation and (person := person_variable(dataset)):
        reserved[person] = "an identifier"
    main = main_roles(reader, options, candidates, reserved | side_roles, cases=cases)

    design = options.design()
    known = [*dataset.names, *design.blocks]
    products = parse_interactions(design.interactions, known)
    factors = [name for product in products for name in product if name not in design.blocks]
    analysed = tuple(dict.fromkeys((*main.analysed, *factors)))
    main = dataclasses.replace(main, analysed=analysed)
    _require_one_role_each(options, main, side_roles, factors)
    if isinstance(options, TermOptions) and products:
        options = dataclasses.replace(options, interactions=[*map(product_name, products)])
        terms = factors_and_names(parse_interactions(kept_products, known), products)
        kept = [name for term in terms for name in design.blocks.get(term, [term])]
        options = options.with_kept(list(dict.fromkeys([*design.kept, *kept])))
    items = {item for scale in scales for item in scale.items}
    skipped = {name: why for name, why in main.skipped.items() if name not in {*items, *factors}}
    resolved = options.with_roles(main.criterion, analysed)
    return Roles(resolved, main.criterion, analysed, skipped, products, imputation)


def _with_kept_products_moved(
    options: Settings, names: Sequence[str]
) -> tuple[Settings, list[str]]:
    """The options with the products among the `kept` predictors as interactions, and those."""
    kept = options.design().kept
    products = [text for text in kept if names_product(text, names)]
    if not products or not isinstance(options, TermOptions):
        return options, []
    moved = options.with_kept([text for text in kept if text not in products])
    return dataclasses.replace(moved, interactions=[*options.interactions, *products]), products


def _with_scales_resolved(options: Settings, scales: Sequence["Scale"]) -> Settings:
    """With the ends written out between which items were reversed, so that new cases get them."""
    if not scales:
        return options
    ranges = {
        scale.name: [f"{end:.15g}" for end in scale.ends] for scale in scales if scale.reversed
    }
    definitions = {scale.name: scale.definition for scale in scales}
    return dataclasses.replace(options, scales=definitions, scale_range=ranges or None)


def _side_roles(options: CaseOptions, imputation: str | None) -> dict[str, str]:
    """The variables that describe the cases, as opposed to those that are analysed.

    Strata are not among them, since it is common to adjust for those as well.
    """
    roles = {options.weight: "the weight", options.design().cluster: "the cluster variable"}
    roles |= dict.fromkeys(options.by, "a group variable")
    roles[imputation] = "the number of the imputation"
    return {name: role for name, role in roles.items() if name}


def _require_one_role_each(
    options: CaseOptions, main: MainRoles, side_roles: dict[str, str], factors: Sequence[str]
) -> None:
    design, criterion = options.design(), main.criterion
    for name in main.analysed:
        if name == criterion or name in side_roles:
            role = "the criterion" if name == criterion else side_roles[name]
            raise HullfireError(
                f"{name} is {role}, so it cannot also be among the {design.analysed_option}. "
                "Give it one role.",
                design.analysed_option,
            )
    if criterion is not None and criterion in side_roles:
        raise HullfireError(
            f"{criterion} is {side_roles[criterion]}, so it cannot also be the criterion. "
            "Give it one role.",
            "criterion",
        )
    for name in options.exclude:
        if name == criterion or name in design.implied or name in factors:
            raise HullfireError(
                f"{mention('exclude')} names {name}, which another option uses. Give it one role.",
                "exclude",
            )
    for option, names in (("categorical", design.categorical), ("reliability", design.reliability)):
        for name in names:
            if name not in main.analysed:
                raise HullfireError(
                    f"{mention(option)} names {name}, which is not a predictor. Add it to "
                    f"{mention('predictors')}, or take it out of {mention(option)}.",
                    option,
                )
