def test_a_bad_key_and_a_misspelt_column_come_in_one_round(project):
    spec = "data: penguins.csv\nmodel: body_mass_g ~ speceis + year^2\nconfidense: 0.9\n"
    (project.folder / "a.yaml").write_text(spec, "utf-8")
    result = project.call("build a.yaml")
    assert result.exit_code == 2
    assert all(fix in result.output for fix in ('mean "species"', "I(year^2)", 'mean "confidence"'))
