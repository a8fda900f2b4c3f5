<?php

function out(...$values)
{
    echo implode("\n", $values), "\n";
}
