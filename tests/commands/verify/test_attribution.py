"""What a loss explains, and what it does not."""

from tests.commands.verify.test_verify import coded, generate, node_path, plant, value_in  # noqa: F401


def test_only_a_before_validator_explains_a_refusal_and_only_at_its_field(project):
    source = """
        import os
        from pydantic import BaseModel, Field, field_validator
        class Post(BaseModel):
            tags: list[str] = Field(max_length=11)

            @field_validator("tags", mode="before")
            def split(cls, value):
                return os.getenv("DEFAULT_TAGS", "").split() if value is None else value
    """
    verify = generate(project, "python", source=source)
    run = verify()
    assert (run.status, [value_in(found) for found in coded(run, "explained")]) == (0, [{"tags": None}])
    plant(project, "python", "11", "10")
    assert value_in(coded(verify(), "mismatch")[0]) == {"tags": [""] * 11}


def test_an_emitters_loss_explains_only_its_own_check(project):
    source = """
        from pydantic import BaseModel, Field
        class Dose(BaseModel):
            amount: float = Field(multiple_of=0.1, le=88)
    """
    verify = generate(project, "jsonschema", source=source)
    run = verify()
    assert (run.status, len(coded(run, "explained"))) == (0, 1)
    plant(project, "jsonschema", "88", "99")
    assert value_in(coded(verify(), "mismatch")[0])["amount"] > 88


def test_a_validator_that_takes_more_than_its_schema_says_may_send_it_too(project):
    source = """
    import os
    from typing import Annotated
    from pydantic import BaseModel, PlainSerializer, PlainValidator, WithJsonSchema

    def kept(value):
        assert os.path.isdir(".")
        return value

    class Mill(BaseModel):
        shift: Annotated[object, PlainValidator(kept), PlainSerializer(kept), WithJsonSchema({"type": "number"})]
    """
    verify = generate(project, "python", source=source)
    assert verify().status == 0


def test_a_lost_check_is_explained_beside_a_spelling_that_only_the_contract_refuses(project):
    source = """
    import os
    from pydantic import BaseModel, EmailStr, Field

    class Contact(BaseModel):
        email: EmailStr = Field(examples=[" ann@example.com"])
        code: str = Field(pattern=os.getenv("CODE_PATTERN", "^x$"))
    """
    run = generate(project, "zod", source=source)()
    assert (run.status, [found["subject"] for found in coded(run, "explained")]) == (0, ["Contact.code"])
